// The rule about a submitter Job whose pod does not start.
#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

RuleResult ExplainPods(Evidence& evidence, const Object& submitter) {
  const JsonView pods = evidence.Ask({Topic::kSubmitterPods, submitter.key(), submitter.uid()});
  if (!pods.exists()) return std::nullopt;
  if (pods.Items().empty()) {
    const JsonView events = evidence.Ask({Topic::kEvents, submitter.key()});
    // Drop the pod's generated name, which differs in each refusal.
    const std::string refusal = events[submitter.uid()]["FailedCreate"].Text();
    const Halves named = Cut(refusal, "is forbidden: ");
    return ExplainRefusal("Its pod", named.found ? Format("forbidden: {}", named.after) : refusal);
  }
  for (const JsonView item : pods.Items()) {
    const Object pod(item.json());
    if (IsReady(pod)) break;
    if (RuleResult found = ExplainPendingPod(evidence, pod, pod["spec"])) return found;
    for (const JsonView status : AllContainerStatuses(pod)) {
      const auto death = LastDeathOf(pod, status);
      if (!death || IsNativeSidecar(pod, death->container)) continue;
      // Copy only the diagnosis, not `is_permanent`: the Job's backoffLimit ends these retries.
      return Trouble{ExplainDeath(evidence, pod, "", *death).diagnosis};
    }
  }
  return std::nullopt;
}

}  // namespace

RuleResult ExplainSubmitter(Evidence& evidence) {
  const JobContext& context = evidence.context;
  const Object& submitter = context.submitter_job;
  const JsonView status = submitter["status"];
  const bool only_attaches = !submitter.Annotation(annotation::kAttachesOnly).empty();
  const bool has_work = only_attaches || evidence.driver_status.empty();
  RuleResult found;
  if (const auto& failure = context.world.failure;
      failure && failure->verb == Verb::kCreate && failure->subject == "RayJobSubmitter") {
    found = ExplainRefusal("Its Job", failure->error.message);
  } else if (submitter && has_work && context.status.state != JobState::kInitializing &&
             status["ready"].Int().value_or(0) == 0 && !ConditionHolds(status, "Complete") &&
             (status["failed"].exists() || evidence.HasElapsed(submitter.created(), 5s))) {
    found = ExplainPods(evidence, submitter);
  }
  if (!found) return found;
  Diagnosis& diagnosis = found->diagnosis;
  // A submitter that exited did start, and may only be reporting its driver's failure.
  if (diagnosis.cause == cause::kUnknown && diagnosis.summary.contains(" exited with code "))
    return only_attaches ? std::nullopt : found;
  diagnosis.cause = cause::kSubmitter;
  diagnosis.summary = Format("The submitter{} cannot start: {}{}",
                             only_attaches ? ", which only shows the driver's log," : "",
                             Lower(diagnosis.summary.substr(0, 1)), diagnosis.summary.substr(1));
  found->is_permanent = found->is_permanent && !only_attaches &&
                        context.report.answer == DriverReport::Answer::kUnknownJob;
  return found;
}

}  // namespace heliostat
