#include "plan/pods/resources.h"

namespace heliostat {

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

}  // namespace heliostat
