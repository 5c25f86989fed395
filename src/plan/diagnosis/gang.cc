// The rule about pods that wait for a batch scheduler.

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
  const auto trouble = [&](std::string_view rest, std::string remedy, std::string said) {
    return Trouble{{cause::kGangWaiting, pod.name(), Format("{}{}", waits, rest), std::move(remedy),
                    std::move(said)}};
  };
  if (!evidence.HasElapsed(pod.created(), kSettleTime)) return std::nullopt;
  constexpr std::string_view kMakeRoom =
      "The cluster starts once all its pods fit; stop other work, request less, or";
  if (const std::string said = QuoteAboutNodes(evidence); !said.empty()) {
    return trouble(", because the nodes are short of " + Join(InsufficientResources(said), " and "),
                   Format("{} add nodes", kMakeRoom), said);
  }

  // An event about a full queue is out of date once the scheduler has tried the nodes.
  SchedulerReport report;
  if (scheduler->read_events != nullptr && !quote.contains("node")) {
    report = scheduler->read_events(*evidence.context.cluster, [&](const std::string& name) {
      return evidence.Ask({Topic::kEvents, {cluster.ns(), name}});
    });
  }
  if (!report.queue_lacks.empty()) {
    return trouble(", because the queue is short of " + Join(report.queue_lacks, " and "),
                   Format("{} have the queue's quota raised", kMakeRoom), report.quote);
  }
  if (const std::string said = report.quote.empty() ? quote : report.quote; !said.empty())
    return trouble("", "The cluster starts once the scheduler finds room for all its pods", said);
  if (!evidence.HasElapsed(pod.created(), 8s)) return std::nullopt;
  return trouble(", and the scheduler has reported nothing about its pods",
                 Format("Check that the scheduler is running{}",
                        queue.empty() ? "" : ", and that the queue exists and is open"),
                 "");
}

}  // namespace heliostat
