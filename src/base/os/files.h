#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"

namespace heliostat {

using Path = std::filesystem::path;

// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int number) : number_(number) {}
  Fd(Fd&& other) noexcept : number_(other.Release()) {}
  Fd& operator=(Fd other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Fd();

  bool valid() const { return number_ >= 0; }
  int get() const { return number_; }
  int Release() { return std::exchange(number_, -1); }

 private:
  int number_ = -1;
};

struct Pipe {
  Fd reader;
  Fd writer;
};

// Descriptors are never inherited by accident: all are closed on exec.
Result<Fd> OpenFile(const Path& path, int flags, mode_t mode = 0600);
Result<Pipe> OpenPipe();

enum class Lock : uint8_t { kShared, kExclusive };
// The lock lasts as long as the descriptor. The file is made if it is missing.
Result<Fd> LockFile(const Path& path, Lock lock);
// Fails with kConflict instead of waiting.
Result<Fd> TryLockFile(const Path& path, Lock lock);

// Reads to the end, or until `limit` bytes have been read.
Result<std::string> ReadUpTo(int fd, size_t limit);
Result<std::string> ReadFile(const Path& path, size_t limit = SIZE_MAX);
// A negative `offset` counts from the end.
Result<std::string> ReadFileAt(const Path& path, int64_t offset, size_t limit);

Result<> WriteAll(int fd, std::string_view bytes);
// Rewrites the file in place, so that a bind mount of it sees the change.
Result<> WriteFile(const Path& path, std::string_view bytes, mode_t mode = 0600);
// A reader sees the old content or the new, never a mixture.
Result<> ReplaceFile(const Path& path, std::string_view bytes, mode_t mode = 0600);

bool Exists(const Path& path);
bool IsDirectory(const Path& path);
// By their names alone. A path is within itself.
bool IsWithin(const Path& path, const Path& folder);
// The entries in name order; none if the folder cannot be read.
std::vector<Path> ListDirectory(const Path& path);
// With its parents. Folders that it makes get `mode`, less the umask.
Result<> MakeDirectories(const Path& path, mode_t mode = 0700);
// Also removes what a program made read-only. Follows no link.
Result<> RemoveTree(const Path& path);

// 0 if there is no such file.
int64_t FileSize(const Path& path);
// Fails if `bytes` more would leave the disk under `folder` nearly full. The rest of that disk is
// for databases and for running pods.
Result<> CheckRoom(const Path& folder, int64_t bytes);

// The empty string if the variable is not set.
std::string GetEnv(const char* name);

}  // namespace heliostat
