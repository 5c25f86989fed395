#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "api/core/object.h"
#include "base/error.h"

namespace heliostat {

// Looks an object up in the pod's namespace.
using ObjectFinder = std::function<Object(Kind, const std::string& name)>;

// The values that a pod's spec refers to: its own fields, ConfigMaps and Secrets.
class PodValues {
 public:
  PodValues(Object pod, std::string address, ObjectFinder find)
      : pod_(std::move(pod)), address_(std::move(address)), find_(std::move(find)) {}

  // Returns the variables of `envFrom` and `env`, with $(NAME) expanded.
  Result<StringMap> Environment(JsonView container) const;
  // Returns the decoded data of a ConfigMap or Secret. A missing `optional` one has no data.
  Result<StringMap> Data(Kind kind, const std::string& name, bool optional) const;
  // Returns the Downward API value for the `fieldRef` or `resourceFieldRef` in `source`.
  Result<std::string> Downward(JsonView source, JsonView container) const;

 private:
  Result<std::optional<std::string>> ValueFrom(JsonView source, JsonView container) const;
  Result<std::string> PodField(const std::string& path) const;

  Object pod_;
  std::string address_;
  ObjectFinder find_;
};

// Returns the numeric value of `flag` in the container's generated `ray start` command.
std::optional<int64_t> RayStartNumber(JsonView container, std::string_view flag);

// Expands $(NAME) as the kubelet does: $$ becomes $, and an unknown variable stays as written.
std::string ExpandVariables(std::string_view text, const StringMap& variables);

}  // namespace heliostat
