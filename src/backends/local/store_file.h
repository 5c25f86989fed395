#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "api/core/object.h"
#include "base/database.h"

namespace heliostat {

// The local store's objects on disk. Each write is durable when it returns.
class StoreFile {
 public:
  struct Contents {
    std::vector<std::pair<Kind, Object>> objects;
    int64_t version = 0;  // The resourceVersion of the last change.
  };

  // The new state of each changed object. An empty Object means a deletion.
  using Changes = std::map<std::pair<Kind, Key>, Object>;

  static Result<StoreFile> Open(const Path& path);

  Result<Contents> Load();
  // Writes `changes` atomically. `version` is the resourceVersion of the last change.
  Result<> Write(const Changes& changes, int64_t version);

 private:
  StoreFile(Path path, Database database)
      : path_(std::move(path)), database_(std::move(database)) {}

  Path path_;
  Database database_;
};

}  // namespace heliostat
