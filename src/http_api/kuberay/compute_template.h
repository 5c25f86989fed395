#pragma once

#include <map>

#include "api/field.h"
#include "store/object_store.h"

namespace heliostat {

// A size of pod, kept in a ConfigMap. Templates are v1 messages here.
using Templates = std::map<std::string, Json>;

inline constexpr std::string_view kTemplateSelector = "ray.io/config-type=compute-template";

void CheckTemplate(const Field& message);
Json TemplateToConfigMap(JsonView message);
Json ConfigMapToTemplate(const Object& config_map);

// Fails with kNotFound for any other ConfigMap too.
Async<Object> FindTemplate(ObjectStore& store, Key key);
Async<Templates> FindTemplates(ObjectStore& store, std::string ns, Strings names);

// Sizes the first container, and adds the tolerations.
void ApplyTemplate(JsonView message, Json& pod_spec);
// Replaces each `computeTemplate` in the groups of a RayCluster, RayJob or RayService.
Async<> ExpandTemplates(ObjectStore& store, std::string ns, Json& object);

}  // namespace heliostat
