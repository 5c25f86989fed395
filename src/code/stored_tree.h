#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/async/task.h"
#include "code/shipment.h"
#include "code/tree.h"
#include "code/zip.h"

namespace heliostat {

// The files of a shipment, read back from the store without Heliostat's additions. Beside a working
// dir, the `py_modules` are in a folder of that name.
class StoredTree {
 public:
  using BlobReader = std::function<Async<std::string>(std::string name)>;

  // Reads the list of files. A large tree's content stays in the store until Restore needs it.
  // Fails if that takes more than about `most_bytes` of memory.
  static Async<StoredTree> Open(BlobReader read, std::string shipment,
                                size_t most_bytes = SIZE_MAX);

  // By path. Of an entry's stamp, only the size is set.
  const std::map<std::string, TreeEntry>& entries() const { return entries_; }

  // Writes the entries at `paths` into `folder`, which must not hold any of them yet.
  Async<> Restore(Strings paths, Path folder) const;

 private:
  Async<> AddPackage(Package package, std::string prefix);
  Async<> AddListing(Json ticket, std::string prefix);
  Result<> AddMember(const ZipMember& member, const std::string& prefix);
  Result<> AddChunks(std::string_view pack);
  Result<> Add(TreeEntry entry);
  Result<> AddChunk(const std::string& hash, std::string bytes);
  Async<std::string> ReadPack(std::string name) const;

  BlobReader read_;
  size_t most_bytes_ = SIZE_MAX;
  size_t chunk_bytes_ = 0;
  std::map<std::string, TreeEntry> entries_;
  StringMap chunks_;  // By hash: those of the listings, and of files that came in a package.
  Strings content_packs_;
};

}  // namespace heliostat
