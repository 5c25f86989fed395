#include "sim/kubelet.h"

#include "api/core/pod.h"

namespace heliostat::sim {
namespace {

// Longer than any request is in flight, as a real start of Ray is.
constexpr Duration kRestartDelay = 250ms;

Json State(std::string_view name, Json details = JsonObject()) {
  Json state;
  At(state, {name}) = std::move(details);
  return state;
}

}  // namespace

Kubelet::Kubelet(Stage& stage, ModelRay& ray) : stage_(stage), ray_(ray) {
  stage.Observe([this](Kind kind, const Change& change) {
    if (kind == Kind::kPod) OnChange(change);
  });
}

void Kubelet::OnChange(const Change& change) {
  const Object& pod = change.object;
  Life& life = lives_[pod.uid()];
  if (change.type == Change::Type::kAdded) {
    life.task.Spawn(Start(pod, life));
  } else if (change.type == Change::Type::kDeleted) {
    ray_.Halt(pod);
    lives_.erase(pod.uid());
  } else if (pod.is_deleting() && !std::exchange(life.is_leaving, true)) {
    life.task.Cancel();
    life.task.Spawn(Terminate(pod));
  }
}

Task<> Kubelet::Start(Object pod, Life& life) {
  co_await stage_.SleepUpTo(stage_.weather.pod_start);
  if (stage_.curse != Curse::kNoNodes) {
    Run(pod, life);
    co_return;
  }
  Json status;
  MakeArray(At(status, {"conditions"}))
      .push_back(JsonObject{
          {"type", "PodScheduled"}, {"status", "False"}, {"message", "no nodes are available"}});
  stage_.SetStatus(Kind::kPod, pod, std::move(status));
}

void Kubelet::Run(const Object& pod, Life& life) {
  life.is_running = true;
  life.started = stage_.now();
  Report(pod, life, "Running", State("running"));
  if (IsHead(pod)) ray_.Boot(pod);
}

Task<> Kubelet::Terminate(Object pod) {
  if (stage_.dice.Percent(50)) ray_.FailDrivers(pod);
  co_await stage_.SleepUpTo(stage_.weather.pod_stop);
  ray_.Halt(pod);
  if (stage_.curse != Curse::kPodsNeverGo) std::ignore = stage_.store.ReleasePod(pod.key());
}

void Kubelet::Evict(const Object& pod) {
  Life& life = lives_[pod.uid()];
  ray_.Doom(pod);
  const int64_t way = stage_.dice.Below(3);
  if (way == 0 && !life.is_leaving) {
    Kill(pod, life);
    stage_.SetStatus(Kind::kPod, pod, JsonObject{{"reason", "Evicted"}});
    Report(pod, life, "Failed", life.last_end);
    return;
  }
  std::ignore = Immediately(stage_.store.Delete(Kind::kPod, pod.key(), pod.uid()));
  if (way == 1) std::ignore = stage_.store.ReleasePod(pod.key());
}

void Kubelet::KillRay(const Object& head) {
  Life& life = lives_[head.uid()];
  if (!life.is_running || life.is_leaving) return;
  ray_.Doom(head);
  Kill(head, life);
  life.task.Spawn(Restart(head, life));
}

void Kubelet::Kill(const Object& pod, Life& life) {
  ray_.Halt(pod);
  life.task.Cancel();
  life.last_end = Ending(life);
  life.is_running = false;
}

Task<> Kubelet::Restart(Object pod, Life& life) {
  co_await stage_.SleepUpTo(stage_.weather.pod_start);
  if (pod["spec"]["restartPolicy"].Text() == "Never") {
    Report(pod, life, "Failed", life.last_end);
    co_return;
  }
  if (stage_.dice.Percent(50)) Report(pod, life, "Running", State("waiting"));
  co_await stage_.loop.Sleep(kRestartDelay);
  ++life.restarts;
  Run(pod, life);
}

void Kubelet::KillSidecar(const Object& head) {
  Life& life = lives_[head.uid()];
  if (!life.is_running) return;
  life.has_lost_sidecar = true;
  Report(head, life, "Running", State("running"));
}

Json Kubelet::Ending(const Life& life) const {
  return State("terminated",
               JsonObject{{"exitCode", 137},
                          {"startedAt", FormatTime(life.is_running ? life.started : stage_.now())},
                          {"finishedAt", FormatTime(stage_.now())}});
}

void Kubelet::Report(const Object& pod, const Life& life, std::string_view phase, Json state) {
  JsonArray containers;
  bool is_ready = life.is_running;
  for (const JsonView container : pod["spec"]["containers"].Items()) {
    JsonObject status{{"name", container["name"].Text()}, {"restartCount", life.restarts}};
    const bool is_lost = life.has_lost_sidecar && container["name"].Text() == "ray-job-submitter";
    status["state"] = is_lost ? Ending(life) : state;
    if (containers.empty() && phase == "Running") status["lastState"] = life.last_end;
    is_ready = is_ready && !is_lost;
    containers.push_back(std::move(status));
  }
  Json status = JsonObject{{"phase", phase}, {"podIP", "ip-of-" + pod.name()}};
  At(status, {"containerStatuses"}) = std::move(containers);
  MakeArray(At(status, {"conditions"}))
      .push_back(JsonObject{{"type", "Ready"}, {"status", is_ready ? "True" : "False"}});
  stage_.SetStatus(Kind::kPod, pod, std::move(status));
}

}  // namespace heliostat::sim
