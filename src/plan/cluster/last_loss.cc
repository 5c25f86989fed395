#include "plan/cluster/last_loss.h"

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/labels.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

constexpr size_t kLongestMessage = 500;
// This exceeds the longest backoff before a pod is replaced.
constexpr Duration kLongestReplacementGap = 3min;

std::optional<Loss> StoredLoss(const Object& cluster) {
  const std::string text = cluster.Annotation(annotation::kLastLoss);
  if (text.empty()) return std::nullopt;
  const Json stored = ParseJson(text).value_or(Json());
  const JsonView loss = stored;
  return Loss{loss["at"].Timestamp().value_or(Time()),
              loss["pod"].Text(),
              loss["group"].Text(),
              loss["container"].Text(),
              loss["reason"].Text(),
              loss["message"].Text(),
              loss["refusals"].Int().value_or(0)};
}

std::optional<Loss> LossOf(const Object& pod) {
  const JsonView status = pod["status"];
  const auto lost = [&](JsonView when, JsonView why, std::string container = "") {
    return Loss{when.Timestamp().value_or(pod.created()),
                pod.name(),
                pod.Label(label::kGroup),
                std::move(container),
                why["reason"].Text(),
                ToValidUtf8(Trim(why["message"].Text().substr(0, kLongestMessage)))};
  };
  const JsonView disruption = FindCondition(status, "DisruptionTarget");
  const std::string reason = status["reason"].Text();
  if (disruption["status"].Text() == "True" && (pod.is_deleting() || HasEnded(pod)))
    return lost(disruption["lastTransitionTime"], reason.empty() ? disruption : status);
  if (HasEnded(pod) && status["message"].Text().starts_with("Pod was rejected")) {
    Loss loss = lost({}, status);
    loss.refusals = 1;
    return loss;
  }
  if (reason == "Evicted")
    return lost(RayContainerStatus(pod)["state"]["terminated"]["finishedAt"], status);
  for (const JsonView container : AllContainerStatuses(pod)) {
    if (IsNativeSidecar(pod, container["name"].Text())) continue;
    for (const JsonView end :
         {container["state"]["terminated"], container["lastState"]["terminated"]}) {
      if (end["reason"].Text() != "OOMKilled") continue;
      Loss loss = lost(end["finishedAt"], end, container["name"].Text());
      loss.message.clear();
      return loss;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string Loss::Serialize() const {
  return WriteJson(JsonObject{{"at", FormatTime(at)},
                              {"pod", pod},
                              {"group", group},
                              {"container", container},
                              {"reason", reason},
                              {"message", message},
                              {"refusals", refusals}});
}

std::optional<Loss> LastLoss(const Object& cluster, const Objects& pods) {
  const std::optional<Loss> stored = StoredLoss(cluster);
  std::optional<Loss> last = stored;
  for (const Object& pod : pods) {
    std::optional<Loss> loss = LossOf(pod);
    if (!loss) continue;
    // Among pods that are lost at the same time, the head takes priority.
    const bool outranks = last && loss->at == last->at && IsHead(pod) && last->pod != loss->pod &&
                          last->group != loss->group;
    if (last && loss->at <= last->at && !outranks) continue;
    if (loss->refusals > 0 && stored && loss->at - stored->at < kLongestReplacementGap)
      loss->refusals += stored->refusals;
    last = std::move(loss);
  }
  return last;
}

}  // namespace heliostat
