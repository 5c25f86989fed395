#include "client/check.h"

#include <algorithm>
#include <set>

#include "api/job/spec.h"
#include "api/validation.h"
#include "client/manifest_files.h"
#include "plan/lint/lint.h"

namespace heliostat {
namespace {

Finding AboutNoFile(std::string_view rule, std::string message) {
  return {{}, {.message = std::move(message), .rule = rule}};
}

// Each finding has every key, with null where the key does not apply.
void AppendJson(const std::vector<Finding>& findings, std::string_view severity, JsonArray& list) {
  const auto text = [](const std::string& value) {
    return value.empty() ? Json() : Json(ToValidUtf8(value));
  };
  for (const auto& [origin, problem] : findings) {
    const Position position = origin.Locate(problem);
    const bool is_placed = !origin.file().empty();
    list.push_back(JsonObject{{"file", text(origin.file())},
                              {"line", is_placed ? Json(position.line) : Json()},
                              {"column", is_placed ? Json(position.column) : Json()},
                              {"field", text(problem.PathText())},
                              {"rule", problem.rule},
                              {"severity", severity},
                              {"message", text(problem.message)}});
  }
}

std::set<Key> SelectedClusters(const ManifestSet& set) {
  std::set<Key> keys;
  for (const auto& [kind, object, origin] : set.manifests) {
    if (!HasJobSpec(kind)) continue;
    keys.insert(
        {KeyOf(object).ns, JobSpec::Read(WorkloadSpec(kind, JsonView(object))).selected_cluster});
  }
  return keys;
}

// Returns the unknown fields of an invalid object's pods, but for those that an error covers.
Problems OtherUnknownFields(const Manifest& manifest) {
  const Problems errors = Validate(manifest.kind, manifest.object);
  Problems unknown = LintUnknownPodFields(manifest.kind, manifest.object);
  std::erase_if(unknown, [&](const Problem& field) {
    return std::ranges::any_of(errors, [&](const Problem& error) {
      return std::ranges::mismatch(error.path, field.path).in1 == error.path.end();
    });
  });
  return unknown;
}

void Warn(const Manifest& manifest, const Problems& advice, std::vector<Finding>& warnings) {
  for (const Problem& each : advice) warnings.push_back({manifest.origin, each});
}

}  // namespace

ManifestCheck ManifestCheck::Of(ManifestSet set, const Capabilities& can) {
  AddRefusals(set, can, can.shipping);
  std::vector<Finding> warnings = FindWarnings(set);
  if (std::optional<Finding> finding = FindAllSkipped(set)) warnings.push_back(*std::move(finding));
  const std::set<Key> selected = SelectedClusters(set);
  for (const Manifest& manifest : set.manifests) {
    Warn(manifest, LintCleanUp(manifest.kind, manifest.object), warnings);
    if (selected.contains(KeyOf(manifest.object)) && manifest.kind == Kind::kRayCluster)
      Warn(manifest, LintSelectedCluster(manifest.object), warnings);
  }
  for (const Manifest& manifest : set.invalid)
    Warn(manifest, OtherUnknownFields(manifest), warnings);
  return {std::move(set), std::move(warnings)};
}

Task<> ManifestCheck::CompareWithNodes(Target& target) {
  const Result<Objects> nodes = co_await target.store().ListAll({.kind = Kind::kNode});
  // Most users who may start a job may not list nodes, and that is no fault of the manifest.
  if (FailedWith(nodes, Code::kDenied)) {
    set.skipped.push_back(
        AboutNoFile("NodesNotChecked", Format("not checking that the groups fit on the nodes, "
                                              "which needs permission to list nodes: {}",
                                              nodes.error().message)));
  } else if (!nodes) {
    AddError("ClusterUnreachable", nodes.error().message);
  } else {
    for (const Manifest& manifest : set.manifests)
      Warn(manifest, LintFit(manifest.kind, manifest.object, *nodes), warnings);
  }
}

void ManifestCheck::AddError(std::string_view rule, std::string message) {
  set.errors.push_back(AboutNoFile(rule, std::move(message)));
}

Json ManifestCheck::ToJson() const {
  JsonArray list;
  AppendJson(set.errors, "error", list);
  AppendJson(warnings, "warning", list);
  AppendJson(set.skipped, "note", list);
  return list;
}

}  // namespace heliostat
