#include "api/core/schema.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

void CheckTemplate(const Field& pod_template) {
  static const Schema kSchema = CoreSchema("PodTemplateSpec");
  kSchema.ReportUnknownFields(pod_template);
  kSchema.ReportRefusals(pod_template.Under("RefusedByKubernetes"));
}

}  // namespace

void CheckSubmitterFields(const Field& spec) { CheckTemplate(spec["submitterPodTemplate"]); }

void CheckPodFields(const Field& spec) {
  for (const Field& group : GroupsOf(spec)) CheckTemplate(group["template"]);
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
