// Rules about pods that have no node, or cannot even be created.

#include "api/core/conditions.h"
#include "plan/diagnosis/rules.h"
#include "plan/pods/resources.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {
namespace {

Trouble Shortage(Evidence& evidence, const Object& pod, JsonView pod_spec, const Strings& names,
                 std::string quote) {
  const JsonView largest = evidence.Nodes()["largest"];
  Strings needs;
  bool fits_somewhere = true;
  for (const std::string& name : names) {
    Quantity asked;
    for (const JsonView container : pod_spec["containers"].Items())
      asked += RequestOrLimit(container, name).value_or(Quantity());
    const Quantity most = ReadAmount(largest[name]).value_or(Quantity());
    std::string need = asked.is_zero() ? name : Format("{} {}", asked.Canonical(), name);
    if (largest.exists() && most < asked) {
      need += most.is_zero() ? " (no node has any)"
                             : Format(" (the largest node has {})", most.Canonical());
      fits_somewhere = false;
    }
    needs.push_back(std::move(need));
  }
  return {{cause::kUnschedulable, pod.name(),
           Format("Pod {} is not scheduled, because no node has room for {}", pod.name(),
                  Join(needs, " and ")),
           fits_somewhere ? "The pod is waiting for free resources; request less, or add nodes"
                          : "Request less, or add nodes that are large enough",
           std::move(quote)}};
}

std::string RemedyFor(std::string_view message) {
  if (Lower(message).contains("persistentvolumeclaim"))
    return "Create its PersistentVolumeClaim, or find out why the claim is not bound";
  if (message.contains("affinity") || message.contains("taint"))
    return "Match its nodeSelector, affinity and tolerations to the nodes, or add a matching node";
  return "The pod is waiting for a suitable node";
}

}  // namespace

RuleResult ExplainUnscheduledPod(Evidence& evidence, const Object& pod, JsonView pod_spec) {
  const JsonView scheduled = FindCondition(pod["status"], "PodScheduled");
  const std::string reason = scheduled["reason"].Text();
  // WaitingForMemory comes from the local backend's queue, whose message needs no diagnosis.
  if (reason == "WaitingForMemory" || !evidence.HasElapsed(pod.created(), kSettleTime))
    return std::nullopt;
  // Drop the end of the scheduler's message, which is about preemption and repeats the start.
  std::string quote = scheduled["message"].Text();
  for (const char* rest : {"preemption:", "no new claims"})
    quote = std::string(Trim(Cut(quote, rest).before));
  if (reason == "SchedulingGated") {
    Strings gates;
    for (const JsonView gate : pod["spec"]["schedulingGates"].Items())
      gates.push_back(gate["name"].Text());
    return Trouble{
        {cause::kGated, pod.name(),
         Format("Pod {} is held by the scheduling gate {}", pod.name(), Join(gates, " and ")),
         "The gate's controller, such as a queue, must release the pod; check that the controller "
         "is running",
         std::move(quote)}};
  }
  if (RuleResult found = ExplainWaitingGang(evidence, pod, quote)) return found;
  if (const Strings names = InsufficientResources(quote); !names.empty())
    return Shortage(evidence, pod, pod_spec, names, std::move(quote));
  return Trouble{{cause::kUnschedulable, pod.name(), Format("Pod {} is not scheduled", pod.name()),
                  RemedyFor(quote), quote}};
}

RuleResult ExplainRefusal(const std::string& what, const std::string& message) {
  if (message.contains("exceeded quota")) {
    return Trouble{{cause::kQuota, "", what + " does not fit the namespace's quota",
                    "Waiting for the quota to have room; stop other work, request less, or have "
                    "the quota raised",
                    message}};
  }
  if (message.contains("failed quota")) {
    return Trouble{{cause::kQuota, "", what + " lacks requests or limits that the quota demands",
                    "Set them on every container, or add a LimitRange with defaults", message}};
  }
  if (RuleResult found = MissingObject("", message)) return found;
  if (!message.contains("forbidden") && !message.contains("denied the request") &&
      !message.contains("is invalid")) {
    return std::nullopt;
  }
  return Trouble{{cause::kUnknown, "", what + " was refused", "", message}};
}

}  // namespace heliostat
