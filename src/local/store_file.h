#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "api/object.h"
#include "base/database.h"

namespace heliostat {

// The local store's objects on disk. Each write is durable when it returns.
class StoreFile {
 public:
  struct Contents {
    std::vector<std::pair<Kind, Object>> objects;
    int64_t version = 0;  // Of the last change.
  };

  static Result<StoreFile> Open(const Path& path);

  Result<Contents> Load();
  Result<> Put(Kind kind, const Object& object, int64_t version);
  Result<> Erase(Kind kind, const Key& key, int64_t version);

 private:
  StoreFile(Path path, Database database)
      : path_(std::move(path)), database_(std::move(database)) {}

  Result<> Change(std::string_view sql, std::initializer_list<Database::Value> values,
                  int64_t version);

  Path path_;
  Database database_;
};

}  // namespace heliostat
