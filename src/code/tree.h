#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <vector>

#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

// A file is cut into chunks of this size, each known by its SHA-256.
inline constexpr int64_t kChunkBytes = int64_t{1} << 20U;
inline constexpr size_t kHashBytes = 32;

// The stat fields that reveal a change of content. Unlike mtime, ctime cannot be set back.
struct Stamp {
  bool operator==(const Stamp&) const = default;

  static Stamp Of(const struct stat& status);

  int64_t size = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;
  uint64_t inode = 0;
};

struct TreeEntry {
  // The values are the listing's type letters. A folder has an entry only if it ships empty.
  enum class Type : char { kFile = 'f', kExecutable = 'x', kLink = 'l', kFolder = 'd' };

  bool has_content() const { return type == Type::kFile || type == Type::kExecutable; }

  std::string path;
  Type type = Type::kFile;
  uint16_t base = 0;  // The index in Tree::bases of the folder that `path` is relative to.
  Stamp stamp;
  std::string target;  // The target of a symlink.
  std::string hashes;  // The chunks' hashes, concatenated. Empty until the file is hashed.
};

// A file or folder that does not ship.
struct Omission {
  enum class Cause : uint8_t { kOther, kGit, kCredentials };

  std::string path;  // Ends in a slash for a folder.
  std::string rule;
  Cause cause = Cause::kOther;
};

// The failures of reading a file to ship. FailUnreadable takes the cause from errno.
Failure FailUnreadable(const Path& path);
Failure FailChanging(const Path& path);

// The files that are to be shipped.
struct Tree {
  Path SourceOf(const TreeEntry& entry) const { return bases.at(entry.base) / entry.path; }
  // Reads one chunk. Fails with kConflict if the file no longer matches its stamp.
  Result<std::string> ReadChunk(const TreeEntry& entry, int64_t index) const;

  int64_t CountFiles() const;
  int64_t CountBytes() const;
  // Returns a line for each of the folders, at most two levels deep, with the most bytes or files.
  Strings LargestFolders(bool by_files = false) const;

  std::string label;  // The tree's name in messages.
  std::vector<Path> bases;
  std::vector<TreeEntry> entries;  // In the order of their paths.
  std::vector<Omission> left_out;
  Strings warnings;
};

}  // namespace heliostat
