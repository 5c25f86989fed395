#include "client/manifest_files.h"

#include <unistd.h>

#include <algorithm>

#include "api/core/object.h"
#include "base/os/files.h"
#include "plan/lint/lint.h"
#include "plan/support.h"

namespace heliostat {
namespace {

Strings ManifestsIn(const std::string& path) {
  if (!IsDirectory(path)) return {path};
  Strings files;
  for (const Path& entry : ListDirectory(path)) {
    const Path extension = entry.extension();
    if (extension == ".yaml" || extension == ".yml" || extension == ".json") files.push_back(entry);
  }
  return files;
}

bool IsData(const Manifest& manifest) {
  return manifest.kind == Kind::kConfigMap || manifest.kind == Kind::kSecret;
}

// Returns the ConfigMaps and Secrets in the namespace of `user`. Unrelated files often reuse a
// name, so the objects from the same file as `user` come last, and take precedence.
std::vector<JsonView> VisibleTo(const Manifest& user, const std::vector<const Manifest*>& data) {
  const std::string ns = KeyOf(user.object).ns;
  std::vector<JsonView> visible;
  for (const bool own : {false, true}) {
    for (const Manifest* each : data) {
      if ((each->origin.file() == user.origin.file()) == own && KeyOf(each->object).ns == ns) {
        visible.emplace_back(each->object);
      }
    }
  }
  return visible;
}

}  // namespace

Result<ManifestSet> ReadManifestFiles(const Strings& paths) {
  // Reading one byte past the parser's limit makes the parser refuse a longer file.
  constexpr size_t kLimit = kMaxYamlBytes + 1;
  ManifestSet set;
  for (const std::string& path : paths) {
    for (const std::string& file : ManifestsIn(path)) {
      TRY_ASSIGN(const std::string text,
                 file == "-" ? ReadUpTo(STDIN_FILENO, kLimit) : ReadFile(file, kLimit));
      set.Read(file == "-" ? "<stdin>" : file, text);
    }
  }
  if (set.manifests.empty() && set.errors.empty() && set.skipped.empty()) {
    return Fail(Code::kInvalid, "there are no objects in {}", Join(paths, ", "));
  }
  return set;
}

std::optional<Finding> FindAllSkipped(const ManifestSet& set) {
  const bool has_work = set.has_skipped_ray_object ? !std::ranges::all_of(set.manifests, IsData)
                                                   : !set.manifests.empty();
  if (has_work || set.skipped.empty() || !set.errors.empty()) return std::nullopt;
  return Finding{{},
                 {.message = Format("every {} was skipped, since its kind is not supported",
                                    set.has_skipped_ray_object ? "Ray object" : "object"),
                  .rule = "AllSkipped"}};
}

void RefuseIfAllSkipped(ManifestSet& set) {
  if (std::optional<Finding> finding = FindAllSkipped(set))
    set.errors.push_back(*std::move(finding));
}

void AddRefusals(ManifestSet& set, Capabilities can, bool will_ship) {
  can.shipping = will_ship;
  for (const Manifest& manifest : set.manifests) {
    for (Problem& problem : Refusals(manifest.kind, manifest.object, can)) {
      if (problem.rule.empty()) problem.rule = "CannotRun";
      set.errors.push_back({manifest.origin, std::move(problem)});
    }
  }
}

std::vector<Finding> FindWarnings(const ManifestSet& set) {
  std::vector<const Manifest*> data;
  for (const Manifest& manifest : set.manifests) {
    if (IsData(manifest)) data.push_back(&manifest);
  }
  std::vector<Finding> warnings;
  for (const Manifest& manifest : set.manifests) {
    if (IsData(manifest)) continue;
    const auto& [kind, object, origin] = manifest;
    for (const Problems& list :
         {Lint(kind, object), LintKeys(kind, object, VisibleTo(manifest, data))}) {
      for (const Problem& advice : list) warnings.push_back({origin, advice});
    }
  }
  return warnings;
}

Result<> ReportFindings(const ManifestSet& set, const Listener& listener) {
  listener.on_findings(set, FindWarnings(set));
  return set.errors.empty() ? Result<>() : Fail(Code::kInvalid, "");
}

void AssignNamespace(ManifestSet& set, const std::string& asked_for, const std::string& fallback) {
  for (Manifest& manifest : set.manifests) {
    const std::string own = KeyOf(manifest.object).ns;
    if (own.empty()) {
      At(manifest.object, {"metadata", "namespace"}) = fallback;
    } else if (!asked_for.empty() && own != asked_for) {
      set.errors.push_back({manifest.origin,
                            {{"metadata", "namespace"},
                             Format("is \"{}\", but --namespace says \"{}\"", own, asked_for),
                             "NamespaceMismatch"}});
    }
  }
}

}  // namespace heliostat
