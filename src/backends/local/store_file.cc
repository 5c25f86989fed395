#include "backends/local/store_file.h"

#include <array>

#include "base/json/text.h"

namespace heliostat {
namespace {

// Never edit a migration. Append a new one.
constexpr auto kMigrations = std::to_array<std::string_view>({
    R"(CREATE TABLE objects (
         kind TEXT NOT NULL, namespace TEXT NOT NULL, name TEXT NOT NULL, json TEXT NOT NULL,
         PRIMARY KEY (kind, namespace, name));
       CREATE TABLE last_change (version INTEGER NOT NULL);
       INSERT INTO last_change VALUES (0))",
});

}  // namespace

Result<StoreFile> StoreFile::Open(const Path& path) {
  TRY_ASSIGN(Database database, Database::Open(path, kMigrations));
  return StoreFile(path, std::move(database));
}

Result<StoreFile::Contents> StoreFile::Load() {
  Contents contents;
  TRY_ASSIGN(const auto versions, database_.Run("SELECT version FROM last_change"));
  for (const Strings& row : versions) contents.version = ParseInt(row[0]).value_or(0);
  TRY_ASSIGN(const auto rows, database_.Run("SELECT kind, name, json FROM objects"));
  for (const Strings& row : rows) {
    const std::optional<Kind> kind = KindNamed(row[0]);
    Result<Json> object = ParseJson(row[2]);
    if (!kind || !object) {
      return Fail(Code::kInternal, "{} is damaged: {} {} cannot be read", path_.native(), row[0],
                  row[1]);
    }
    contents.objects.emplace_back(*kind, Object(*std::move(object)));
  }
  return contents;
}

Result<> StoreFile::Write(const Changes& changes, int64_t version) {
  return database_.Transaction([&]() -> Result<> {
    for (const auto& [name, object] : changes) {
      const auto& [kind, key] = name;
      TRY(object
              ? database_.Run("INSERT OR REPLACE INTO objects VALUES (?, ?, ?, ?)",
                              {NameOf(kind), key.ns, key.name, WriteJson(object.json())})
              : database_.Run("DELETE FROM objects WHERE kind = ? AND namespace = ? AND name = ?",
                              {NameOf(kind), key.ns, key.name}));
    }
    TRY(database_.Run("UPDATE last_change SET version = ?", {version}));
    return {};
  });
}

}  // namespace heliostat
