#pragma once

#include <map>

#include "api/field.h"
#include "store/object_store.h"

namespace heliostat {

// Compute templates by name, as v1 messages. A template is a pod size, stored in a ConfigMap.
using Templates = std::map<std::string, Json>;

inline constexpr std::string_view kTemplateSelector = "ray.io/config-type=compute-template";

void CheckTemplate(const Field& message);
Json TemplateToConfigMap(JsonView message);
Json ConfigMapToTemplate(const Object& config_map);

// Also fails with kNotFound if the ConfigMap is not a compute template.
Async<Object> FindTemplate(ObjectStore& store, Key key);
Async<Templates> FindTemplates(ObjectStore& store, std::string ns, Strings names);

// Sets the first container's resources, and adds the template's tolerations.
void ApplyTemplate(JsonView message, Json& pod_spec);
// Replaces each `computeTemplate` in the groups of a RayCluster, RayJob or RayService.
Async<> ExpandTemplates(ObjectStore& store, std::string ns, Json& object);

}  // namespace heliostat
