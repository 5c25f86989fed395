#include "api/core_schema.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

const Shape& TemplateShape() {
  static const Shape kShape = CoreShape("PodTemplateSpec");
  return kShape;
}

}  // namespace

void CheckSubmitterFields(const Field& spec) {
  TemplateShape().ReportUnknownFields(spec["submitterPodTemplate"]);
}

void CheckPodFields(const Field& spec) {
  for (const Field& group : GroupsOf(spec)) TemplateShape().ReportUnknownFields(group["template"]);
}

void CheckImages(const Field& spec) {
  for (const Field& group : GroupsOf(spec)) {
    for (const char* list : {"initContainers", "containers"}) {
      for (const Field& container : group["template"]["spec"][list].Children()) {
        if (Trim(container["image"].Text()).empty())
          container["image"].Report("is not set; local pods need none, but Kubernetes does");
      }
    }
  }
}

}  // namespace heliostat::lint
