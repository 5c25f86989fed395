#include "code/tree.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "base/quantity.h"

namespace heliostat {

Stamp Stamp::Of(const struct stat& status) {
  const auto nanoseconds = [](const timespec& time) {
    return static_cast<int64_t>((static_cast<uint64_t>(time.tv_sec) * 1'000'000'000U) +
                                static_cast<uint64_t>(time.tv_nsec));
  };
#ifdef __APPLE__
  return {status.st_size, nanoseconds(status.st_mtimespec), nanoseconds(status.st_ctimespec),
          status.st_ino};
#else
  return {status.st_size, nanoseconds(status.st_mtim), nanoseconds(status.st_ctim), status.st_ino};
#endif
}

Failure FailUnreadable(const Path& path) {
  return Fail(Code::kInvalid, "{}", FailFromErrno("read", path.native()).error().message);
}

Failure FailChanging(const Path& path) {
  return Fail(Code::kConflict,
              "{} keeps changing; wait until nothing writes to it, or exclude it in .rayignore",
              path.native());
}

Result<std::string> Tree::ReadChunk(const TreeEntry& entry, int64_t index) const {
  const Path source = SourceOf(entry);
  // The file may have become a FIFO, on which a blocking open would hang.
  const Fd file(open(source.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file.valid()) return errno == ENOENT ? FailChanging(source) : FailUnreadable(source);

  std::string bytes(
      static_cast<size_t>(std::min(kChunkBytes, entry.stamp.size - (index * kChunkBytes))), '\0');
  ssize_t count = 1;
  size_t filled = 0;
  while (filled < bytes.size() &&
         (count = pread(file.get(), &bytes[filled], bytes.size() - filled,
                        (index * kChunkBytes) + static_cast<off_t>(filled))) > 0) {
    filled += static_cast<size_t>(count);
  }
  struct stat status{};
  if (fstat(file.get(), &status) != 0 || Stamp::Of(status) != entry.stamp || count == 0)
    return FailChanging(source);
  if (count < 0) return FailFromErrno("read", source.native());
  return bytes;
}

int64_t Tree::CountFiles() const {
  return std::ranges::count_if(
      entries, [](const TreeEntry& entry) { return entry.type != TreeEntry::Type::kFolder; });
}

int64_t Tree::CountBytes() const {
  int64_t bytes = 0;
  for (const TreeEntry& entry : entries) bytes += entry.stamp.size;
  return bytes;
}

Strings Tree::LargestFolders(bool by_files) const {
  constexpr size_t kShown = 10;
  struct Total {
    int64_t bytes = 0;
    int64_t files = 0;
  };
  std::map<std::string_view, Total> folders;
  for (const TreeEntry& entry : entries) {
    const std::string_view path = entry.path;
    const size_t first = path.find('/');
    std::string_view folder = "./";
    if (first != std::string_view::npos) {
      const size_t second = path.find('/', first + 1);
      folder = path.substr(0, (second == std::string_view::npos ? first : second) + 1);
    }
    Total& total = folders[folder];
    total.bytes += entry.stamp.size;
    total.files += entry.type == TreeEntry::Type::kFolder ? 0 : 1;
  }
  std::multimap<int64_t, std::string, std::greater<>> largest;
  for (const auto& [name, total] : folders) {
    largest.emplace(
        by_files ? total.files : total.bytes,
        Format("{:>10}  {:>14}  {}", FormatBytes(total.bytes), Count(total.files, "file"), name));
    if (largest.size() > kShown) largest.erase(std::prev(largest.end()));
  }
  Strings lines;
  for (auto& [size, line] : largest) lines.push_back(std::move(line));
  return lines;
}

}  // namespace heliostat
