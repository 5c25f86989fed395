#include "api/manifest.h"

#include "api/validation.h"

namespace heliostat {
namespace {

// Checks `apiVersion` and `kind`, which decide how the rest is read.
Problems CheckType(JsonView object) {
  Problems problems;
  const Field root = Field(object, problems).Under("UnknownKind");
  if (!object.json().is_object()) {
    root.Report("expected a Kubernetes object, with apiVersion and kind");
    return problems;
  }
  for (const char* name : {"apiVersion", "kind"}) {
    if (root[name].Text().empty()) root[name].Under("MissingField").Report("is required");
  }
  if (!problems.empty()) return problems;
  const std::string kind = root["kind"].Text();
  const std::string version = root["apiVersion"].Text();
  const std::optional<Kind> known = KindNamed(kind);
  // Another project's API group may have a Secret or a ConfigMap of its own.
  if (version.contains('.') && !version.starts_with("ray.io") && !kind.starts_with("Ray"))
    return problems;
  if (known && IsManifestKind(*known)) {
    const std::string_view expected = InfoOf(*known).api_version;
    const bool is_older = expected == "ray.io/v1" && version == "ray.io/v1alpha1";
    if (version != expected && !is_older) {
      root["apiVersion"].Report("must be {} for a {}, not \"{}\"", expected, kind, version);
    }
  } else if (!known && (version == "v1" || version.starts_with("ray.io/"))) {
    Strings names;
    for (const Kind each : kManifestKinds) names.emplace_back(NameOf(each));
    const std::string suggestion = Suggestion(kind, names);
    if (!suggestion.empty()) root["kind"].Report("unknown kind \"{}\"{}", kind, suggestion);
  }
  return problems;
}

}  // namespace

Origin Origin::OfItem(std::string index) const {
  Origin item = *this;
  item.prefix_.emplace_back("items");
  item.prefix_.push_back(std::move(index));
  return item;
}

Position Origin::Locate(const Problem& problem) const {
  if (!source_) return {};
  Strings whole = prefix_;
  whole.insert(whole.end(), problem.path.begin(), problem.path.end());
  return problem.within ? source_->LocateInBlock(whole, *problem.within) : source_->Locate(whole);
}

std::string Origin::Describe(const Problem& problem) const {
  if (!source_) return problem.ToString();
  const Position position = Locate(problem);
  return Format("{}:{}:{}: {}", file_, position.line, position.column, problem.ToString());
}

void ManifestSet::Read(const std::string& file, std::string_view text) {
  auto documents = ReadYaml(text);
  if (!documents) {
    const auto place = std::make_shared<SourceMap>(documents.error().position);
    errors.push_back(
        {Origin(file, place), {.message = documents.error().message, .rule = "InvalidYaml"}});
    return;
  }
  for (YamlDocument& document : *documents) {
    Add(std::move(document.value),
        Origin(file, std::make_shared<SourceMap>(std::move(document.source))));
  }
}

void ManifestSet::Add(Json object, const Origin& origin) {
  if (errors.size() >= kMostErrors) return;
  const JsonView view = object;
  const std::string name = view["kind"].Text();
  if (name.ends_with("List") && view["items"].json().is_array()) {
    size_t index = 0;
    for (Json& item : MakeArray(At(object, {"items"}))) {
      Add(std::move(item), origin.OfItem(std::to_string(index++)));
    }
    return;
  }
  if (manifests.size() + invalid.size() >= most_objects) {
    if (errors.empty() || errors.back().problem.rule != "TooManyObjects") {
      errors.push_back({origin,
                        {.message = Format("at most {} objects are read here", most_objects),
                         .rule = "TooManyObjects"}});
    }
    return;
  }
  Problems problems = CheckType(view);
  const std::optional<Kind> kind = KindOf(view["apiVersion"].Text(), name);
  if (problems.empty() && (!kind || !IsManifestKind(*kind))) {
    has_skipped_ray_object |= view["apiVersion"].Text().starts_with("ray.io/");
    skipped.push_back(
        {origin,
         {.message = Format("skipping {} \"{}\": only {} are read", name,
                            view["metadata"]["name"].Text(), "Ray's kinds, ConfigMaps and Secrets"),
          .rule = "SkippedKind"}});
    return;
  }
  if (problems.empty() && kind) problems = Validate(*kind, view);
  for (Problem& problem : problems) errors.push_back({origin, std::move(problem)});
  if (problems.empty() && kind) {
    At(object, {"apiVersion"}) = InfoOf(*kind).api_version;
    manifests.push_back({*kind, std::move(object), origin});
  } else if (kind && IsManifestKind(*kind)) {
    invalid.push_back({*kind, std::move(object), origin});
  }
}

}  // namespace heliostat
