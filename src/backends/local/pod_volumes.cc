#include "backends/local/pod_volumes.h"

#include <sys/stat.h>

#include <algorithm>

#include "api/core/name_rules.h"
#include "api/core/pod.h"
#include "base/encoding.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

constexpr int64_t kDefaultMode = 0644;

Result<> PlaceFile(const Path& folder, const std::string& name, std::string_view bytes,
                   int64_t mode) {
  if (const Complaint complaint = CheckRelativePath(name)) {
    return Fail(Code::kInvalid, "the path \"{}\" {}", name, *complaint);
  }
  const Path path = folder / name;
  TRY(MakeDirectories(path.parent_path(), 0755));
  TRY(ReplaceFile(path, bytes));
  // The pod runs as the file's owner whatever its runAsUser, so the owner must be able to read.
  if (chmod(path.c_str(), (static_cast<mode_t>(mode) & 0777U) | 0400U) != 0) {
    return FailFromErrno("set the mode of", path.native());
  }
  return {};
}

Result<> PlaceData(Kind kind, JsonView source, const PodValues& values, int64_t mode,
                   const Path& folder) {
  const std::string name = source["secretName"].Text(source["name"].Text());
  const bool optional = source["optional"].IsTrue();
  TRY_ASSIGN(const StringMap data, values.Data(kind, name, optional));
  if (source["items"].Items().empty()) {
    for (const auto& [key, bytes] : data) TRY(PlaceFile(folder, key, bytes, mode));
  }
  for (const JsonView item : source["items"].Items()) {
    const auto found = data.find(item["key"].Text());
    if (found != data.end()) {
      TRY(PlaceFile(folder, item["path"].Text(), found->second, item["mode"].Int().value_or(mode)));
    } else if (!optional) {
      return Fail(Code::kNotFound, "{} \"{}\" has no key \"{}\"", NameOf(kind), name,
                  item["key"].Text());
    }
  }
  return {};
}

// `source` is a volume, or one of the sources of a projected volume. Returns whether it has files.
Result<bool> PlaceFiles(JsonView source, const PodValues& values, int64_t default_mode,
                        const Path& folder) {
  for (const auto& [type, settings] : source.Fields()) {
    const int64_t mode = settings["defaultMode"].Int().value_or(default_mode);
    if (type == "configMap" || type == "secret") {
      TRY(PlaceData(type == "secret" ? Kind::kSecret : Kind::kConfigMap, settings, values, mode,
                    folder));
    } else if (type == "downwardAPI") {
      for (const JsonView item : settings["items"].Items()) {
        TRY_ASSIGN(const std::string text, values.Downward(item, {}));
        TRY(PlaceFile(folder, item["path"].Text(), text, item["mode"].Int().value_or(mode)));
      }
    } else if (type == "projected") {
      for (const JsonView part : settings["sources"].Items())
        TRY(PlaceFiles(part, values, mode, folder));
    } else {
      continue;
    }
    return true;
  }
  return false;
}

Result<Volume> PrepareHostPath(JsonView source) {
  const Path path = source["path"].Text();
  const std::string type = source["type"].Text();
  if (!path.is_absolute())
    return Fail(Code::kInvalid, "hostPath {} is not absolute", path.native());
  if (type == "DirectoryOrCreate") TRY(MakeDirectories(path, 0755));
  if (type == "FileOrCreate" && !Exists(path)) TRY(WriteFile(path, "", kDefaultMode));
  if (!Exists(path))
    return Fail(Code::kNotFound, "hostPath {} does not exist; create it", path.native());
  return Volume{.path = path};
}

// Returns the same text for the same settings, whatever the order of their fields.
std::string CanonicalText(JsonView settings) {
  Strings fields;
  for (const auto& [name, value] : settings.Fields()) {
    if (name != "readOnly") fields.push_back(Format("{}={}", name, CanonicalText(value)));
  }
  std::ranges::sort(fields);
  return fields.empty() ? WriteJson(settings.json()) : Join(fields, ",");
}

// Other volumes than claims are named TYPE_HASH, which no claim can be, because of the underscore.
Result<Path> PersistentFolder(std::string_view type, JsonView source,
                              const std::map<std::string, Path>& claims, const Path& persistent) {
  const bool is_claim = type == "persistentVolumeClaim";
  const std::string name = is_claim ? source["claimName"].Text() : Lower(type);
  if (is_claim && claims.contains(name)) return claims.at(name);
  if (const Complaint complaint = CheckDnsName(name))
    return Fail(Code::kInvalid, "the name \"{}\" {}", name, *complaint);
  return persistent /
         (is_claim ? name
                   : Format("{}_{}", name, Hex(Sha256(CanonicalText(source))).substr(0, 12)));
}

}  // namespace

Result<Volume> PrepareVolume(JsonView spec, const PodValues& values,
                             const std::map<std::string, Path>& claims, const Path& persistent,
                             const Path& folder) {
  for (const auto& [type, source] : spec.Fields()) {
    if (!OutlivesPod(type) || !source.exists()) continue;
    TRY_ASSIGN(const Path path, PersistentFolder(type, source, claims, persistent));
    TRY(MakeDirectories(path, 0755));
    return Volume{.path = path, .read_only = source["readOnly"].IsTrue()};
  }
  if (spec["hostPath"].exists()) return PrepareHostPath(spec["hostPath"]);
  TRY(MakeDirectories(folder, 0755));
  TRY_ASSIGN(const bool has_files, PlaceFiles(spec, values, kDefaultMode, folder));
  return Volume{.path = folder,
                .read_only = has_files,
                .in_memory = spec["emptyDir"]["medium"].Text() == "Memory"};
}

}  // namespace heliostat
