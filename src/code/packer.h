#pragma once

#include <cstdint>
#include <string>

#include "code/blob_store.h"
#include "code/snapshot.h"

namespace heliostat {

// The packs that between them hold a snapshot. A pack is a zip, since Ray takes nothing else, whose
// one member is a run of compressed chunks.
struct Packed {
  Strings listing_packs;
  Strings content_packs;
  int64_t sent_bytes = 0;
};

// Sends `blobs` the chunks that are in none of the packs that it has from earlier shipments of this
// tree. It fails with kConflict if a file has changed since the snapshot.
Async<Packed> SendPacks(const Snapshot& snapshot, BlobStore& blobs);

// The member of one pack with all of a small snapshot.
Result<std::string> PackWhole(const Snapshot& snapshot);

}  // namespace heliostat
