// Rules about containers that have exited and pods that were evicted.
#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "plan/cluster/last_loss.h"
#include "plan/diagnosis/rules.h"
#include "plan/job/submitter_pod.h"
#include "plan/job/waiting.h"

namespace heliostat {
namespace {

using Death = StartupDeaths::Run;

Trouble OutOfMemory(Evidence& evidence, const Object& pod, const std::string& group,
                    const Death& death) {
  std::string limit;
  // The pod's limit overrides the template's, because a LimitRange may have set it.
  for (const JsonView spec : {evidence.PodSpecOf(group), pod["spec"]}) {
    for (const JsonView container : AllContainers(spec)) {
      const JsonView memory = container["resources"]["limits"]["memory"];
      if (container["name"].Text() == death.container && memory.exists())
        limit = memory.ScalarText();
    }
  }
  return {
      {cause::kOutOfMemory, death.pod,
       Format("Container {} of pod {} ran out of memory{}", death.container, death.pod,
              limit.empty() ? "" : Format(", with a limit of {}", limit)),
       limit.empty() ? "Set its memory request to what it uses, so that its node reserves enough"
                     : "Raise its resources.limits.memory, or make it use less memory",
       "OOMKilled"},
      // Memory pressure on the node also causes OOMKilled, so wait for a third death.
      !limit.empty() && death.count >= 3};
}

RuleResult ExplainExecFailure(Evidence& evidence, const Death& death) {
  const std::string& log = death.last_lines;
  if (std::string line = LineWith(log, "exec format error", 1); !line.empty()) {
    return WrongArchitecture(evidence, death.pod, "has a program built for another processor",
                             std::move(line));
  }
  for (const char* marker : {"qemu: uncaught target signal", "rosetta error:"}) {
    std::string line = LineWith(log, marker, 20);
    if (line.empty()) continue;
    return WrongArchitecture(
        evidence, death.pod,
        "crashed while its image ran under emulation, which Ray does not support", std::move(line));
  }
  return std::nullopt;
}

RuleResult ExplainMissingRay(const Evidence& evidence, const Death& death) {
  const std::string remedy = evidence.context.settings.can.images
                                 ? "Use an image with bash and ray[default], and `ray` on its PATH"
                                 : "Install ray[default] in the job's Python, and keep it on PATH";
  for (const auto& [marker, lacks] : {std::pair{" ray: command not found", "`ray` command"},
                                      {" ray: not found", "`ray` command"},
                                      {"exec: \"ray\": executable file not found", "`ray` command"},
                                      {"No module named 'ray'", "Ray in its Python"},
                                      {"exec: \"/bin/bash\": stat", "/bin/bash to start Ray in"}}) {
    std::string line = LineWith(death.last_lines, marker, 1);
    if (line.empty()) continue;
    return Trouble{{cause::kRayNotInstalled, death.pod,
                    Format("Container {} of pod {} has no {}", death.container, death.pod, lacks),
                    remedy, std::move(line)},
                   true};
  }
  return std::nullopt;
}

// `ray start` lists the subprocesses whose exit made it stop.
RuleResult ExplainClientServerExit(Evidence& evidence, const Death& death) {
  const std::string_view list = Cut(death.last_lines, "subprocesses exited unexpectedly").after;
  if (!list.contains("ray_client_server") || list.contains("gcs_server") || list.contains("raylet"))
    return std::nullopt;
  return ClientServerFailed(evidence, death.pod, LineWith(list, "ray_client_server", 20));
}

bool HasRecovered(const Evidence& evidence, const std::string& group) {
  const auto is_member = [&](const Object& pod) { return pod.Label(label::kGroup) == group; };
  if (std::ranges::any_of(evidence.unready_pods, is_member)) return false;
  const int64_t ready = std::ranges::count_if(
      evidence.context.pods, [&](const Object& pod) { return is_member(pod) && IsReady(pod); });
  return std::ranges::none_of(evidence.context.cluster->spec.Groups(), [&](const GroupSpec& spec) {
    return spec.name == group && ready < spec.DesiredPods();
  });
}

JsonView StatusOf(const Object& pod, const std::string& container) {
  for (const JsonView status : AllContainerStatuses(pod)) {
    if (status["name"].Text() == container) return status;
  }
  return {};
}

bool HasOverduePod(Evidence& evidence) {
  return std::ranges::any_of(evidence.context.pods, [&](const Object& pod) {
    const std::optional<Time> due = DeletionOverdueAt(pod);
    return due && evidence.HasElapsed(*due, 0s);
  });
}

RuleResult ExplainRun(Evidence& evidence, const std::string& group, const Death& run) {
  const Object pod = evidence.FindPod(run.pod);
  const JsonView state = StatusOf(pod, run.container)["state"];
  const bool is_backing_off = state["waiting"]["reason"].Text() == "CrashLoopBackOff";
  if (IsReady(pod) || state["terminated"]["exitCode"].Int() == 0 || HasRecovered(evidence, group))
    return std::nullopt;
  if (!is_backing_off && evidence.HasElapsed(run.last_death, StartupDeaths::kStartupWindow))
    return std::nullopt;
  Trouble found = ExplainDeath(evidence, pod, group, run);
  // A submitter sidecar exits with its driver's code, which is no failure of the pod.
  if (run.container == kSubmitterContainer && found.diagnosis.cause == cause::kUnknown)
    return std::nullopt;
  const auto serves = [&](const Object& other) {
    return other.Label(label::kGroup) == group && IsReady(other);
  };
  found.is_permanent =
      found.is_permanent && run.count >= 2 && std::ranges::none_of(evidence.context.pods, serves);
  // A deleted pod's death must not hide that the job now waits for a pod stuck in Terminating.
  found.is_past = (!pod || pod.is_deleting()) && HasOverduePod(evidence);
  return found;
}

}  // namespace

std::optional<Death> LastDeathOf(const Object& pod, JsonView container_status) {
  JsonView end = container_status["state"]["terminated"];
  if (!end.exists()) end = container_status["lastState"]["terminated"];
  if (end["exitCode"].Int().value_or(0) == 0) return std::nullopt;
  return Death::Of(pod, container_status["name"].Text(), end);
}

Trouble ExplainDeath(Evidence& evidence, const Object& pod, const std::string& group, Death death) {
  if (death.reason == "OOMKilled") return OutOfMemory(evidence, pod, group, death);
  if (death.last_lines.empty() && pod) {
    const bool runs_again = StatusOf(pod, death.container)["state"]["running"].exists();
    death.last_lines = evidence.LogOf(pod, death.container, runs_again);
  }
  if (RuleResult found = ExplainExecFailure(evidence, death)) return *found;
  if (RuleResult found = ExplainMissingRay(evidence, death)) return *found;
  if (RuleResult found = VersionMismatch(death.pod, "Pod " + death.pod, death.last_lines))
    return *found;
  if (RuleResult found = ExplainClientServerExit(evidence, death)) return *found;
  if (death.container == evidence.PodSpecOf(group)["containers"][0]["name"].Text()) {
    if (RuleResult found = ExplainRayStart(death)) return *found;
  }
  std::string quote = std::exchange(death.last_lines, "");
  const JsonView init = evidence.PodSpecOf(group)["initContainers"].Find("name", death.container);
  if (init.exists() && !init["restartPolicy"].exists()) {
    return {{cause::kInitContainer, death.pod, "Init " + death.Describe(),
             "Correct its command, or provide what it lacks. Ray starts only after every init "
             "container has succeeded",
             std::move(quote)}};
  }
  return {{cause::kUnknown, death.pod, "C" + death.Describe().substr(1), "", std::move(quote)}};
}

RuleResult ExplainStartupDeaths(Evidence& evidence) {
  if (!evidence.context.cluster) return std::nullopt;
  // Observe the pods too, because another operator does not write the annotation.
  StartupDeaths deaths(evidence.context.cluster->object);
  deaths.Observe(evidence.unready_pods);
  const std::optional<Loss> loss =
      LastLoss(evidence.context.cluster->object, evidence.context.pods);
  RuleResult best;
  for (const auto& [group, run] : deaths.runs()) {
    // A later eviction or OOM kill is the better explanation for this group.
    if (loss && loss->group == group && loss->at > run.last_death) continue;
    RuleResult found = ExplainRun(evidence, group, run);
    if (!found) continue;
    // The head's death takes priority, because it also kills the workers.
    if (group == kHeadGroupName) return found;
    if (!best || best->diagnosis.cause == cause::kUnknown) best = std::move(found);
  }
  return best;
}

RuleResult ExplainLastLoss(Evidence& evidence, std::string_view group) {
  // This is long enough for the tasks that ran on the pod to fail or be retried.
  constexpr Duration kReportWindow = 5min;
  const JobContext& context = evidence.context;
  if (!context.cluster) return std::nullopt;
  const std::optional<Loss> loss = LastLoss(context.cluster->object, context.pods);
  if (!loss || (!group.empty() && loss->group != group) || loss->at < context.status.start_time ||
      evidence.HasElapsed(loss->at, kReportWindow)) {
    return std::nullopt;
  }
  if (loss->reason == "OOMKilled") {
    return OutOfMemory(evidence, evidence.FindPod(loss->pod), loss->group,
                       {.pod = loss->pod, .container = loss->container});
  }
  const std::string quote = Format("{}: {}", loss->reason, loss->message);
  if (loss->refusals > 0) {
    return Trouble{
        {cause::kUnschedulable, loss->pod, Format("Pod {} was rejected by its node", loss->pod),
         "Check that node's capacity and devices, and leave nodeName to the scheduler", quote}};
  }
  const bool is_kubelet_eviction = loss->reason == "Evicted";
  return Trouble{{cause::kEvicted, loss->pod, Format("Pod {} was evicted", loss->pod),
                  is_kubelet_eviction
                      ? "Request as much memory and ephemeral storage as it uses, and "
                        "keep within its limits"
                      : "If this recurs, give the pod a higher priority, or use nodes that are not "
                        "preempted or scaled down",
                  quote}};
}

}  // namespace heliostat
