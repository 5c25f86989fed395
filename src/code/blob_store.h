#pragma once

#include <string>

#include "base/async/task.h"
#include "base/text.h"

namespace heliostat {

// Somewhere that keeps blobs, each named by the SHA-256 of its bytes in hexadecimal.
class BlobStore {
 public:
  BlobStore() = default;
  BlobStore(const BlobStore&) = delete;
  BlobStore& operator=(const BlobStore&) = delete;
  virtual ~BlobStore() = default;

  // Those of `names` that it lacks. It keeps the others for some minutes at least.
  virtual Async<Strings> Missing(Strings names) = 0;
  virtual Async<> Put(std::string name, std::string bytes) = 0;
};

}  // namespace heliostat
