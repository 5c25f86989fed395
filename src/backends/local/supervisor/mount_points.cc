#include "backends/local/supervisor/mount_points.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/encoding.h"

namespace heliostat {
namespace {

Result<> Make(const Path& path, bool is_directory, const Path& records) {
  if (Exists(path)) return {};
  TRY(Make(path.parent_path(), true, records));
  TRY(MakeDirectories(records));
  TRY(ReplaceFile(records / Hex(Sha256(path.native())), path.native()));
  TRY(is_directory ? MakeDirectories(path, 0755) : WriteFile(path, "", 0644));
  // Use the mode that Ray uses, so that other users can still run Ray.
  if (path == "/tmp/ray") chmod(path.c_str(), 0777);
  return {};
}

}  // namespace

Result<Fd> HoldMountPoint(const Path& path, bool is_directory, const Path& records) {
  for (int tries = 0;; ++tries) {
    if (const Result<> made = Make(path, is_directory, records); !made && tries > 2)
      return Failure(made.error());
    Result<Fd> held = OpenFile(path, O_RDONLY | O_NONBLOCK);
    if (!held && Exists(path)) return Fd();  // The path belongs to another user.
    struct stat info{};
    // SweepMountPoints may have removed the path between its creation and the lock.
    if (held && flock(held->get(), LOCK_SH) == 0 && fstat(held->get(), &info) == 0 &&
        info.st_nlink > 0)
      return held;
    if (tries > 2) return Fd();
  }
}

void SweepMountPoints(const Path& records) {
  std::vector<std::pair<Path, Path>> entries;
  for (const Path& note : ListDirectory(records)) {
    if (!note.has_extension()) entries.emplace_back(ReadFile(note).value_or(""), note);
  }
  std::ranges::sort(entries, std::greater());  // Children before their parents.
  Path last_kept;
  for (const auto& [path, note] : entries) {
    const Result<Fd> lock = Exists(path) ? TryLockFile(path, Lock::kExclusive) : Fd();
    if (!lock || IsWithin(last_kept, path)) {
      last_kept = path;
      continue;
    }
    // Keep a mount point that is no longer empty, because someone has started to use it.
    std::error_code error;
    if (std::filesystem::is_empty(path, error)) std::filesystem::remove(path, error);
    std::filesystem::remove(note, error);
  }
}

}  // namespace heliostat
