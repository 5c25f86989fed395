#include <algorithm>
#include <optional>

#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

// The keys of a ConfigMap or Secret, or the files of a volume.
struct Contents {
  std::string holder;
  Strings names;
};

void Require(const Field& field, std::string_view name, const Contents& contents) {
  if (std::ranges::count(contents.names, name) > 0) return;
  const std::string suggestion = Suggestion(name, contents.names);
  field.Report("{} has no \"{}\"{}", contents.holder, name,
               suggestion.empty() ? "; add it there, or correct the name" : suggestion);
}

std::string_view FirstStep(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  return Cut(path, "/").before;
}

class KeyChecker {
 public:
  explicit KeyChecker(std::span<const JsonView> objects) : objects_(objects) {}

  void CheckPod(const Field& pod) const {
    for (const Field& volume : pod["volumes"].Children()) {
      CheckItems(volume);
      for (const Field& source : volume["projected"]["sources"].Children()) CheckItems(source);
    }
    for (const char* list : {"initContainers", "containers"}) {
      for (const Field& container : pod[list].Children()) CheckContainer(container, pod);
    }
  }

  // The usual way to ship a script is to mount it, and name its path in the entrypoint.
  void CheckEntrypoint(const Field& entrypoint, JsonView head_pod) const {
    const std::vector<JsonView> mounts = head_pod["containers"][0]["volumeMounts"].Items();
    for (const std::string& word : Words(entrypoint.Text())) {
      if (word.find_first_of("$*?[{;&|<>()'\"`\\,:") != std::string::npos) continue;
      JsonView innermost;
      size_t depth = 0;
      for (const JsonView mount : mounts) {
        std::string folder = mount["mountPath"].Text();
        if (!folder.ends_with('/')) folder += '/';
        if (folder.size() <= depth || !(word + "/").starts_with(folder)) continue;
        innermost = mount;
        depth = folder.size();
      }
      if (depth == 0 || depth >= word.size() || innermost["subPath"].exists() ||
          innermost["subPathExpr"].exists()) {
        continue;
      }
      RequireFile(entrypoint, std::string_view(word).substr(depth), innermost, head_pod);
    }
  }

 private:
  // Returns nullopt if the object is not in `objects_`, or the reference is optional.
  std::optional<Contents> KeysOf(std::string_view kind, JsonView reference) const {
    if (!reference.exists() || reference["optional"].IsTrue()) return std::nullopt;
    const std::string name = reference["secretName"].Text(reference["name"].Text());
    std::optional<Contents> found;
    for (const JsonView object : objects_) {
      if (object["kind"].Text() != kind || object["metadata"]["name"].Text() != name) continue;
      found = Contents{Format("{} {}", kind, name), {}};
      for (const char* section : {"data", "binaryData", "stringData"}) {
        for (const auto& [key, value] : object[section].Fields()) found->names.emplace_back(key);
      }
    }
    return found;
  }

  std::optional<Contents> FilesOf(JsonView volume) const {
    const bool is_secret = volume["secret"].exists();
    const JsonView source = volume[is_secret ? "secret" : "configMap"];
    if (source["items"].Items().empty()) return KeysOf(is_secret ? "Secret" : "ConfigMap", source);
    Contents files{Format("the `items` list of volume {}", volume["name"].Text()), {}};
    for (const JsonView item : source["items"].Items()) {
      files.names.emplace_back(FirstStep(item["path"].Text()));
    }
    return files;
  }

  void RequireFile(const Field& field, std::string_view path, JsonView mount, JsonView pod) const {
    const std::string_view name = FirstStep(path);
    // Names that start with two dots are the kubelet's own.
    if (name.empty() || name == "." || name.starts_with("..")) return;
    if (const auto files = FilesOf(pod["volumes"].Find("name", mount["name"].Text()))) {
      Require(field, name, *files);
    }
  }

  void CheckItems(const Field& volume) const {
    for (const auto& [source, kind] : kSources) {
      const std::optional<Contents> keys = KeysOf(kind, volume[source]);
      if (!keys) continue;
      for (const Field& item : volume[source]["items"].Children()) {
        Require(item["key"], item["key"].Text(), *keys);
      }
    }
  }

  void CheckContainer(const Field& container, JsonView pod) const {
    for (const Field& mount : container["volumeMounts"].Children()) {
      RequireFile(mount["subPath"], mount["subPath"].Text(), mount, pod);
    }
    for (const Field& variable : container["env"].Children()) {
      for (const auto& [source, kind] : kSources) {
        const Field reference = variable["valueFrom"][Format("{}KeyRef", source)];
        if (const auto keys = KeysOf(kind, reference)) {
          Require(reference["key"], reference["key"].Text(), *keys);
        }
      }
    }
  }

  static constexpr std::pair<std::string_view, std::string_view> kSources[] = {
      {"configMap", "ConfigMap"}, {"secret", "Secret"}};

  std::span<const JsonView> objects_;
};

}  // namespace

void CheckKeys(const Field& spec, const Field& cluster, std::span<const JsonView> data_objects) {
  const KeyChecker checker(data_objects);
  for (const Field& group : GroupsOf(cluster)) checker.CheckPod(group["template"]["spec"]);
  checker.CheckPod(spec["submitterPodTemplate"]["spec"]);
  checker.CheckEntrypoint(spec["entrypoint"], cluster["headGroupSpec"]["template"]["spec"]);
}

}  // namespace heliostat::lint
