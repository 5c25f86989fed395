#include "plan/pods/admission.h"

#include <algorithm>

#include "plan/pods/container.h"
#include "plan/pods/resources.h"

namespace heliostat {
namespace {

void FitBounds(JsonView bounds, std::string_view resource, Json& resources) {
  const auto fit = [&](const char* list) {
    Quantity amount = ReadAmount(JsonView(resources)[list][resource]).value_or(Quantity());
    amount = std::max(amount, ReadAmount(bounds["min"][resource]).value_or(amount));
    return std::min(amount, ReadAmount(bounds["max"][resource]).value_or(amount));
  };
  const Quantity limit = fit("limits");
  Quantity request = fit("requests");
  const std::optional<Quantity> ratio = ReadAmount(bounds["maxLimitRequestRatio"][resource]);
  if (ratio && limit.ToDouble() > request.ToDouble() * ratio->ToDouble()) request = limit;
  At(resources, {"requests", resource}) = request.Canonical();
  At(resources, {"limits", resource}) = limit.Canonical();
}

}  // namespace

void InheritRestrictions(JsonView model, Json& container) {
  if (JsonView(container)["securityContext"].exists()) return;
  const JsonView given = model["securityContext"];
  Json context;
  CopyFields(context, given,
             "allowPrivilegeEscalation appArmorProfile runAsGroup runAsNonRoot runAsUser "
             "seLinuxOptions seccompProfile");
  if (const JsonView dropped = given["capabilities"]["drop"]; dropped.exists())
    At(context, {"capabilities", "drop"}) = dropped.json();
  if (!context.is_null()) At(container, {"securityContext"}) = std::move(context);
}

void FitLimitRanges(const Objects& limit_ranges, ContainerRole role, Json& container) {
  for (const Object& range : limit_ranges) {
    for (const JsonView bounds : range["spec"]["limits"].Items()) {
      const std::string type = bounds["type"].Text();
      if (type != "Container" && (type != "Pod" || role != ContainerRole::kOnlyContainer)) continue;
      for (const char* resource : {"cpu", "memory"})
        FitBounds(bounds, resource, At(container, {"resources"}));
    }
  }
}

Json ResourcesWithoutDevices(JsonView container) {
  Json resources = JsonObject();
  for (const char* list : {"requests", "limits"}) {
    Json amounts;
    CopyFields(amounts, container["resources"][list], "cpu memory ephemeral-storage");
    if (!amounts.is_null()) At(resources, {list}) = std::move(amounts);
  }
  return resources;
}

}  // namespace heliostat
