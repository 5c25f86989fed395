#include "plan/pods/resources.h"

#include <algorithm>

namespace heliostat {
namespace {

Amounts WithAmounts(Amounts amounts, JsonView list) {
  for (const auto& [name, text] : list.Fields())
    amounts[std::string(name)] = ReadAmount(text).value_or(Quantity());
  return amounts;
}

// A limit with no request is the request too.
Amounts RequestsIn(JsonView resources, const Amounts& defaults) {
  return WithAmounts(WithAmounts(defaults, resources["limits"]), resources["requests"]);
}

Amounts Sum(Amounts total, const Amounts& more) {
  for (const auto& [name, amount] : more) total[name] += amount;
  return total;
}

void Raise(Amounts& peak, const Amounts& amounts) {
  for (const auto& [name, amount] : amounts) peak[name] = std::max(peak[name], amount);
}

}  // namespace

std::optional<Quantity> ReadAmount(JsonView amount) {
  const std::optional<Quantity> quantity = Quantity::Parse(amount.ScalarText());
  return quantity && !quantity->is_zero() ? quantity : std::nullopt;
}

std::optional<Quantity> LimitOrRequest(JsonView container, std::string_view resource) {
  const std::optional<Quantity> limit = ReadAmount(container["resources"]["limits"][resource]);
  return limit ? limit : ReadAmount(container["resources"]["requests"][resource]);
}

std::optional<Quantity> RequestOrLimit(JsonView container, std::string_view resource) {
  const std::optional<Quantity> request = ReadAmount(container["resources"]["requests"][resource]);
  return request ? request : ReadAmount(container["resources"]["limits"][resource]);
}

bool IsGpuResource(std::string_view resource) {
  return resource.ends_with("gpu") || resource.starts_with("nvidia.com/mig-");
}

// Init containers run one at a time, but a native sidecar keeps running beside all later ones.
Amounts PodRequests(JsonView pod_spec, const Amounts& defaults) {
  Amounts running;
  Amounts peak;
  for (const JsonView container : pod_spec["initContainers"].Items()) {
    const Amounts now = Sum(running, RequestsIn(container["resources"], defaults));
    Raise(peak, now);
    if (container["restartPolicy"].Text() == "Always") running = now;
  }
  for (const JsonView container : pod_spec["containers"].Items()) {
    running = Sum(std::move(running), RequestsIn(container["resources"], defaults));
  }
  Raise(peak, running);
  // The pod's own limit stands in only for a resource that no container asks for.
  peak.merge(WithAmounts({}, pod_spec["resources"]["limits"]));
  return Sum(WithAmounts(std::move(peak), pod_spec["resources"]["requests"]),
             WithAmounts({}, pod_spec["overhead"]));
}

Amounts DefaultRequests(const Objects& limit_ranges) {
  Amounts defaults;
  for (const Object& range : limit_ranges)
    defaults.merge(
        WithAmounts({}, range["spec"]["limits"].Find("type", "Container")["defaultRequest"]));
  return defaults;
}

Json ToResourceList(const Amounts& amounts) {
  JsonObject list;
  for (const auto& [name, amount] : amounts) {
    if (!amount.is_zero()) list[name] = amount.Canonical();
  }
  return list;
}

}  // namespace heliostat
