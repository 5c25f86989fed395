#pragma once

#include <string>

#include "base/async/task.h"
#include "base/text.h"

namespace heliostat {

// A content-addressed store: each blob is named by the hexadecimal SHA-256 of its bytes.
class BlobStore {
 public:
  BlobStore() = default;
  BlobStore(const BlobStore&) = delete;
  BlobStore& operator=(const BlobStore&) = delete;
  virtual ~BlobStore() = default;

  // Returns the `names` that the store lacks. The store keeps the rest for at least some minutes.
  virtual Async<Strings> Missing(Strings names) = 0;
  virtual Async<> Put(std::string name, std::string bytes) = 0;
};

}  // namespace heliostat
