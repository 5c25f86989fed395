// Imitates the scheduler's static filters. Other pods' usage is ignored, since it is temporary.
#include <algorithm>
#include <map>
#include <optional>

#include "api/cluster/spec.h"
#include "base/quantity.h"
#include "plan/lint/rules.h"
#include "plan/pods/resources.h"

namespace heliostat::lint {
namespace {

bool Meets(JsonView requirement, JsonView value) {
  const std::string test = requirement["operator"].Text();
  const Strings values = requirement["values"].TextItems();
  const bool is_listed = value.exists() && std::ranges::count(values, value.Text()) > 0;
  if (test == "In") return is_listed;
  if (test == "NotIn") return !is_listed;
  if (test == "Exists") return value.exists();
  if (test == "DoesNotExist") return !value.exists();
  const std::optional<int64_t> number = ParseInt(value.Text());
  const std::optional<int64_t> bound = ParseInt(requirement["values"][0].Text());
  return number && bound &&
         ((test == "Gt" && *number > *bound) || (test == "Lt" && *number < *bound));
}

bool MatchesTerm(JsonView term, const Object& node) {
  const std::vector<JsonView> of_labels = term["matchExpressions"].Items();
  const std::vector<JsonView> of_name = term["matchFields"].Items();
  const JsonView metadata = node.metadata();
  const auto label_meets = [&](JsonView each) {
    return Meets(each, metadata["labels"][each["key"].Text()]);
  };
  const auto name_meets = [&](JsonView each) { return Meets(each, metadata["name"]); };
  return !(of_labels.empty() && of_name.empty()) && std::ranges::all_of(of_labels, label_meets) &&
         std::ranges::all_of(of_name, name_meets);
}

bool IsBlockingTaint(JsonView taint, JsonView pod, const Amounts& requests) {
  const std::string key = taint["key"].Text();
  const std::string effect = taint["effect"].Text();
  // Taints from node conditions are temporary, and a pod with `nodeName` bypasses the scheduler.
  if (effect == "PreferNoSchedule" || key.starts_with("node.kubernetes.io/")) return false;
  if (effect == "NoSchedule" && !pod["nodeName"].Text().empty()) return false;
  // Managed clusters add the toleration for an accelerator to the pods that ask for it.
  if (const auto asked = requests.find(key); asked != requests.end() && !asked->second.is_zero())
    return false;
  return std::ranges::none_of(pod["tolerations"].Items(), [&](JsonView toleration) {
    const auto allows = [&](std::string_view field, const std::string& actual) {
      return toleration[field].Text().empty() || toleration[field].Text() == actual;
    };
    return allows("key", key) && allows("effect", effect) &&
           (toleration["operator"].Text() == "Exists" ||
            toleration["value"].Text() == taint["value"].Text());
  });
}

// Why a node will not take a pod.
struct FailedFilter {
  double progress = 0;  // How many filters the node passed, plus a fraction for resources.
  Field field;
  std::string text;
};

std::optional<FailedFilter> Shortage(const Field& pod, const Amounts& requests,
                                     const Object& node) {
  Strings asked;
  Strings offered;
  double share = 1;
  for (const auto& [name, amount] : requests) {
    const Quantity has =
        Quantity::Parse(node["status"]["allocatable"][name].ScalarText()).value_or(Quantity());
    if (!(has < amount)) continue;
    const bool is_bytes = name == "memory" || name == "ephemeral-storage";
    asked.push_back(Format("{} {}", amount.Canonical(), name));
    offered.push_back(
        Format("{} {}", is_bytes ? FormatBytes(has.RoundUp()) : has.Canonical(), name));
    share = std::min(share, has.ToDouble() / amount.ToDouble());
  }
  if (asked.empty()) return std::nullopt;
  return FailedFilter{3 + share, pod["containers"][0]["resources"],
                      Format("offers {}, and a pod asks for {}; ask for less",
                             Join(offered, " and "), Join(asked, " and "))};
}

std::optional<FailedFilter> FindFailedFilter(const Field& pod, const Amounts& requests,
                                             const Object& node) {
  if (const std::string name = pod["nodeName"].Text(); !name.empty() && name != node.name()) {
    return FailedFilter{0, pod["nodeName"], Format("is not named {}; correct the name", name)};
  }
  for (const auto& [key, value] : pod["nodeSelector"].Fields()) {
    if (node.metadata()["labels"][key].json() == value.json()) continue;
    return FailedFilter{1, pod["nodeSelector"][key],
                        Format("lacks the label {}={}; correct the selector", key, value.Text())};
  }
  const Field required =
      pod["affinity"]["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"];
  const auto matches = [&](JsonView term) { return MatchesTerm(term, node); };
  if (required.exists() && std::ranges::none_of(required["nodeSelectorTerms"].Items(), matches)) {
    return FailedFilter{2, required, "matches none of these terms; correct them"};
  }
  // Check resources before taints, so that a node that only needs a toleration ranks closest.
  if (std::optional<FailedFilter> shortage = Shortage(pod, requests, node)) return shortage;
  for (const JsonView taint : node["spec"]["taints"].Items()) {
    if (!IsBlockingTaint(taint, pod, requests)) continue;
    const std::string value = taint["value"].Text();
    return FailedFilter{5, pod["tolerations"],
                        Format("has the taint {}{}{}:{}; tolerate it", taint["key"].Text(),
                               value.empty() ? "" : "=", value, taint["effect"].Text())};
  }
  if (node["spec"]["unschedulable"].IsTrue() && pod["nodeName"].Text().empty()) {
    return FailedFilter{6, pod, "is cordoned; uncordon it"};
  }
  return std::nullopt;
}

void CheckGroup(const Field& pod, const std::string& who, std::span<const Object> nodes) {
  if (nodes.empty()) {
    pod.Report("{} fits no node, since there are none; add one, unless an autoscaler will", who);
    return;
  }
  const Amounts requests = PodRequests(pod);
  std::optional<FailedFilter> closest;
  std::string name;
  for (const Object& node : nodes) {
    std::optional<FailedFilter> failed = FindFailedFilter(pod, requests, node);
    if (!failed) return;
    if (closest && failed->progress <= closest->progress) continue;
    closest = std::move(failed);
    name = node.name();
  }
  closest->field.Report(
      "{} fits no node: the closest, {}, {}, unless an autoscaler may add a node that fits", who,
      name, closest->text);
}

}  // namespace

void CheckFit(const Field& spec, std::span<const Object> nodes) {
  const ClusterSpec cluster = ClusterSpec::Read(spec, {});
  CheckGroup(spec["headGroupSpec"]["template"]["spec"], "the head", nodes);
  int index = 0;
  for (const GroupSpec& group : cluster.workers) {
    const Field pod = spec["workerGroupSpecs"][index++]["template"]["spec"];
    if (group.DesiredPods() > 0 || (cluster.autoscaling && group.max_replicas > 0)) {
      CheckGroup(pod, "group " + group.name, nodes);
    }
  }
}

}  // namespace heliostat::lint
