// The rule about pods that wait for a batch scheduler.
#include <algorithm>

#include "api/core/conditions.h"
#include "api/labels.h"
#include "plan/diagnosis/rules.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {
namespace {

// A scheduler reports a gang's obstacle on the pod that did not fit, and on the others only that
// they wait for it.
std::string QuoteAboutNodes(const Evidence& evidence) {
  for (const Object& pod : evidence.unready_pods) {
    const std::string message = FindCondition(pod["status"], "PodScheduled")["message"].Text();
    if (!InsufficientResources(message).empty())
      return std::string(Trim(Cut(message, "preemption:").before));
  }
  return "";
}

// Volcano says that a queue is full only in an event of the PodGroup.
std::string QuoteAboutQueue(Evidence& evidence, const Object& cluster) {
  const std::string group = cluster.Annotation(annotation::kPodGroup);
  if (group.empty()) return "";
  for (const auto& [uid, events] : evidence.Ask({Topic::kEvents, {cluster.ns(), group}}).Fields()) {
    if (events["Unschedulable"].exists()) return events["Unschedulable"].Text();
  }
  return "";
}

}  // namespace

RuleResult ExplainWaitingGang(Evidence& evidence, const Object& pod, const std::string& quote) {
  const Object cluster = evidence.context.cluster ? evidence.context.cluster->object : Object();
  const BatchScheduler* scheduler =
      BatchSchedulerNamed(cluster.Annotation(annotation::kBatchScheduler));
  if (scheduler == nullptr || !pod.IsControlledBy(cluster)) return std::nullopt;
  const std::string queue =
      cluster.metadata()["labels"][scheduler->queue_label].Text(scheduler->default_queue);
  // The pods of such a cluster are placed one by one, and need no more than the usual rules.
  if (queue.empty() && cluster.Label(label::kGangScheduling).empty() && !quote.empty())
    return std::nullopt;
  const std::string waits = Format("RayCluster {} waits for {}{}", cluster.name(), scheduler->title,
                                   queue.empty() ? "" : Format(" in the queue \"{}\"", queue));
  if (quote.empty()) {
    if (!evidence.HasElapsed(pod.created(), 8s)) return std::nullopt;
    return Trouble{
        {cause::kGangWaiting, pod.name(),
         waits + ", and the scheduler has said nothing of its pods",
         queue.empty() ? "See that the scheduler is running"
                       : "See that the scheduler is running, and that the queue exists and is open",
         ""}};
  }

  std::string said = QuoteAboutNodes(evidence);
  const bool is_about_nodes = !said.empty() || quote.contains("node");
  if (!is_about_nodes) said = QuoteAboutQueue(evidence, cluster);
  if (said.empty()) said = quote;
  Strings names = InsufficientResources(said);
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  const std::string shortage =
      names.empty() ? ""
                    : Format(", because the {} short of {}",
                             is_about_nodes ? "nodes are" : "queue is", Join(names, " and "));
  return Trouble{
      {cause::kGangWaiting, pod.name(), waits + shortage,
       Format("It starts once all its pods fit; end other work, request less, or {}",
              is_about_nodes || queue.empty() ? "add nodes" : "have the queue's quota raised"),
       std::move(said)}};
}

}  // namespace heliostat
