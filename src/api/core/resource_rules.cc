// What the API server refuses in a container's `resources`.
#include <algorithm>

#include "api/core/strict_rules.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

bool IsHugePages(std::string_view name) { return name.starts_with("hugepages-"); }

bool IsExtendedResource(std::string_view name) {
  return name.contains('/') && !name.contains("kubernetes.io/");
}

void CheckResourceName(const Field& amount) {
  static const Strings kStandard = Words("cpu memory ephemeral-storage");
  static const StringMap kMeant = {{"gpu", "nvidia.com/gpu"},     {"gpus", "nvidia.com/gpu"},
                                   {"tpu", "google.com/tpu"},     {"mem", "memory"},
                                   {"disk", "ephemeral-storage"}, {"storage", "ephemeral-storage"}};
  const std::string& name = amount.step();
  if (name.contains('/')) {
    if (const Complaint complaint = CheckLabelKey(name)) amount.Report("the name {}", *complaint);
    return;
  }
  if (IsHugePages(name) || std::ranges::count(kStandard, name) > 0) return;
  std::string meant = Lookup(kMeant, Lower(name));
  if (meant.empty()) meant = ClosestMatch(name, kStandard).value_or("");
  amount.Report("is not a container resource; {}",
                meant.empty() ? "a custom Ray resource belongs in the group's own `resources`"
                              : Format("did you mean \"{}\"?", meant));
}

void CheckResourceAmount(const Field& amount, JsonView resources) {
  const std::optional<Quantity> parsed = Quantity::Parse(amount.ScalarText());
  if (IsExtendedResource(amount.step()) && parsed &&
      parsed->ToDouble() != static_cast<double>(parsed->RoundUp()))
    amount.Report("must be a whole number, since containers cannot share a device");
  const auto has = [&](const char* name) {
    return resources["requests"][name].exists() || resources["limits"][name].exists();
  };
  if (IsHugePages(amount.step()) && !has("cpu") && !has("memory"))
    amount.Report("needs an amount of cpu or memory beside it");
}

// Kubernetes does not overcommit devices or huge pages. CheckPodRules finds a request that is above
// its limit.
void CheckExactRequest(const Field& request, JsonView limit) {
  if (!IsExtendedResource(request.step()) && !IsHugePages(request.step())) return;
  const std::optional<Quantity> asked = Quantity::Parse(request.ScalarText());
  const std::optional<Quantity> allowed = Quantity::Parse(limit.ScalarText());
  if (!limit.exists()) {
    request.Report(
        "has no limit, which Kubernetes requires for it; set the same amount under `limits`");
  } else if (asked && allowed && *asked < *allowed) {
    request.Report("must equal its limit of {}; remove the request", limit.ScalarText());
  }
}

}  // namespace

void CheckResourcesStrictly(const Field& container, JsonView pod_spec) {
  const Field resources = container["resources"];
  for (const char* list : {"limits", "requests"}) {
    for (const Field& amount : resources[list].Children()) {
      CheckResourceName(amount);
      CheckResourceAmount(amount, resources);
    }
  }
  for (const Field& request : resources["requests"].Children()) {
    if (request.exists()) CheckExactRequest(request, resources["limits"][request.step()]);
  }
  for (const Field& claim : resources["claims"].Children()) {
    if (const std::string name = claim["name"].Text();
        !pod_spec["resourceClaims"].Find("name", name).exists())
      claim["name"].Report("the pod has no claim \"{}\"; add it to resourceClaims", name);
  }
}

}  // namespace heliostat
