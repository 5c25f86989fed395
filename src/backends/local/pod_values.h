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

  // From `envFrom` and `env`, with $(NAME) expanded.
  Result<StringMap> Environment(JsonView container) const;
  // The keys of a ConfigMap or Secret with their bytes. None if it is missing and `optional`.
  Result<StringMap> Data(Kind kind, const std::string& name, bool optional) const;
  // `source` has a `fieldRef` or a `resourceFieldRef`.
  Result<std::string> Downward(JsonView source, JsonView container) const;

 private:
  Result<std::optional<std::string>> ValueFrom(JsonView source, JsonView container) const;
  Result<std::string> PodField(const std::string& path) const;

  Object pod_;
  std::string address_;
  ObjectFinder find_;
};

// The number that the container's generated `ray start` command gives a flag.
std::optional<int64_t> RayStartNumber(JsonView container, std::string_view flag);

// As the kubelet does it: $$ is one $, and a reference to no variable stays as written.
std::string ExpandVariables(std::string_view text, const StringMap& variables);

}  // namespace heliostat
