#pragma once

#include <cstdint>
#include <string>

#include "code/blob_store.h"
#include "code/snapshot.h"

namespace heliostat {

// The packs that together hold a snapshot. A pack is a zip file, because Ray accepts nothing else,
// with one member: a sequence of compressed chunks.
struct Packed {
  Strings listing_packs;
  Strings content_packs;
  int64_t sent_bytes = 0;
};

// Uploads the chunks that `blobs` does not already have in packs from earlier shipments of this
// tree. Fails with kConflict if a file has changed since the snapshot.
Async<Packed> SendPacks(const Snapshot& snapshot, BlobStore& blobs);

// Encodes all of a small snapshot as the content of one pack, without the zip around it.
Result<std::string> PackWhole(const Snapshot& snapshot);

}  // namespace heliostat
