#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

// A file is cut into chunks of this size, each known by its SHA-256.
inline constexpr int64_t kChunkBytes = int64_t{1} << 20U;
inline constexpr size_t kHashBytes = 32;

// What changes whenever a file's content may have. The change time cannot be set back.
struct Stamp {
  bool operator==(const Stamp&) const = default;

  static Stamp Of(const struct stat& status);

  int64_t size = 0;
  int64_t modified_ns = 0;
  int64_t changed_ns = 0;
  uint64_t inode = 0;
};

struct TreeEntry {
  // As the listing spells them. A folder has an entry only if nothing in it has.
  enum class Type : char { kFile = 'f', kExecutable = 'x', kLink = 'l', kFolder = 'd' };

  bool has_content() const { return type == Type::kFile || type == Type::kExecutable; }

  std::string path;
  Type type = Type::kFile;
  uint16_t base = 0;  // Which of the tree's bases the path starts from.
  Stamp stamp;
  std::string target;  // Of a link.
  std::string hashes;  // Of its chunks, end to end, once they are known.
};

// A file or folder that does not ship.
struct Omission {
  enum class Cause : uint8_t { kOther, kGit, kCredentials };

  std::string path;  // A folder's ends in a slash.
  std::string rule;
  Cause cause = Cause::kOther;
};

// The files that are to be shipped.
struct Tree {
  Path SourceOf(const TreeEntry& entry) const { return bases.at(entry.base) / entry.path; }
  // The bytes of one chunk. It fails with kConflict if the file is no longer as its stamp says.
  Result<std::string> ReadChunk(const TreeEntry& entry, int64_t index) const;

  int64_t CountFiles() const;
  int64_t CountBytes() const;
  // A line for each of the folders, two steps deep at most, that have the most bytes or files.
  Strings LargestFolders(bool by_files = false) const;

  std::string label;  // For a person.
  std::vector<Path> bases;
  std::vector<TreeEntry> entries;  // In the order of their paths.
  std::vector<Omission> left_out;
  Strings warnings;
};

}  // namespace heliostat
