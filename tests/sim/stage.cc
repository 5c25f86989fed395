#include "sim/stage.h"

#include "api/core/pod.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "base/json/text.h"

namespace heliostat::sim {
namespace {

std::string Describe(Kind kind, const Change& change) {
  const Object& object = change.object;
  const JsonView status = object["status"];
  if (change.type == Change::Type::kDeleted) return "gone";
  if (kind == Kind::kPod) {
    return Format("{} {} {}", PodStatusWord(object), object.Label(label::kReplicaIndex),
                  object.Label(label::kReplicaName));
  }
  if (kind == Kind::kService) return WriteJson(object["spec"]["selector"].json());
  if (kind == Kind::kRayService) {
    const auto describe = [](JsonView record) {
      return Format("{} {}/{}", record["rayClusterName"].Text("none"),
                    record["trafficRoutedPercent"].ScalarText(),
                    record["targetCapacity"].ScalarText());
    };
    return Format("{}, {}, {} {}", describe(status["activeServiceStatus"]),
                  describe(status["pendingServiceStatus"]), ServiceStateOf(object),
                  ServiceMessageOf(object));
  }
  Strings words;
  if (object.is_deleting()) words.emplace_back("deleting");
  for (const JsonView word :
       {status["jobDeploymentStatus"], status["jobStatus"], status["reason"], status["message"],
        status["state"], status["lastScheduleTime"], status["head"]["podName"]}) {
    if (word.exists()) words.push_back(word.Text());
  }
  return Join(words, ", ");
}

}  // namespace

Stage::Stage(const Scenario& played, bool tracing)
    : scenario(played),
      dice(played.seed),
      store(loop, {.admit = std::bind_front(&Stage::Admit, this),
                   .entropy = [this] { return std::to_string(dice.Next()); }}),
      weather(played.weather),
      is_tracing_(tracing) {
  for (const Kind kind :
       {Kind::kRayJob, Kind::kRayCronJob, Kind::kRayCluster, Kind::kPod, Kind::kJob,
        Kind::kRayService, Kind::kService, Kind::kGateway, Kind::kHttpRoute}) {
    relays_.Spawn(Relay(kind));
  }
}

Objects Stage::PodsOf(const std::string& cluster) const {
  Objects pods;
  for (const auto& [key, pod] : store.All(Kind::kPod)) {
    if (pod.Label(label::kCluster) == cluster) pods.push_back(pod);
  }
  return pods;
}

void Stage::SetStatus(Kind kind, const Object& object, Json status) {
  Json patch;
  At(patch, {"metadata", "uid"}) = object.uid();
  At(patch, {"status"}) = std::move(status);
  std::ignore = Immediately(store.PatchStatus(kind, object.key(), std::move(patch)));
}

// Kubernetes' refusal has the name that it has just generated.
Result<> Stage::Admit(Kind kind, const Object& wanted, bool is_new) const {
  const bool is_limited = curse == Curse::kQuota || now() < quota_until;
  if (kind != Kind::kPod || !is_new || !is_limited || store.All(kind).size() < pod_quota) return {};
  return Fail(Code::kDenied, "pods \"{}\" is forbidden: exceeded quota", wanted.name());
}

Task<> Stage::Relay(Kind kind) {
  std::ignore = co_await store.Watch({kind}, "0", [&](const Change& change) {
    last_change_ = now();
    if (is_tracing_) {
      Trace("    {} {} v{}: {}", NameOf(kind), change.object.name(), change.object.version(),
            Describe(kind, change));
    }
    for (const Observer& observer : observers_) observer(kind, change);
  });
  Violate("simulator", "it has missed changes to {}", InfoOf(kind).plural);
}

void Stage::AddToTrace(std::string_view line) {
  const int64_t elapsed = (now() - VirtualLoop::kStart).count();
  trace_ += Format("{:3}.{:03} {}\n", elapsed / 1000, elapsed % 1000, line);
}

}  // namespace heliostat::sim
