// KAI makes its own PodGroups from the pods' owners.
#include "plan/scheduling/gang.h"

namespace heliostat {
namespace {

constexpr std::string_view kKaiQueue = "kai.scheduler/queue";

// KAI would put a submitter in the job's PodGroup, which has subgroups only for Ray's pods. So the
// submitter is left to the default scheduler.
void AssignToKai(const Gang& gang, std::string_view group, Json& pod) {
  if (group == kSubmitterGroup) return;
  At(pod, {"spec", "schedulerName"}) = "kai-scheduler";
  gang.CopyLabel(kKaiQueue, kKaiQueue, pod);
}

}  // namespace

BatchScheduler Kai() {
  return {.name = "kai-scheduler", .title = "KAI", .queue_label = kKaiQueue, .assign = AssignToKai};
}

}  // namespace heliostat
