#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

#include "base/error.h"
#include "base/os/files.h"
#include "base/text.h"

struct sqlite3;

namespace heliostat {

// A SQLite file in WAL mode, whose format version is its `user_version`. While it is open, no other
// process can use it.
class Database {
 public:
  using Value = std::variant<int64_t, std::string_view>;

  // `migrations[n]` is the SQL that takes version n to n + 1, and a new file has version 0.
  // A file from a later release, or a damaged one, is refused and left as it is.
  static Result<Database> Open(const Path& path, std::span<const std::string_view> migrations);

  // Runs one statement, binding `values` to its ? placeholders. Returns every column as text.
  Result<std::vector<Strings>> Run(std::string_view sql, std::initializer_list<Value> values = {});

  // On success, all of `body`'s changes are on disk. On failure, they are all rolled back.
  Result<> Transaction(const std::function<Result<>()>& body);

 private:
  struct Closer {
    void operator()(sqlite3* connection) const;
  };

  static Result<Database> OpenOrCreate(const Path& path,
                                       std::span<const std::string_view> migrations);
  Result<> Migrate(std::span<const std::string_view> migrations);
  Result<> RunScript(const std::string& sql);
  Failure LastFailure() const;

  Path path_;
  std::unique_ptr<sqlite3, Closer> connection_;
};

}  // namespace heliostat
