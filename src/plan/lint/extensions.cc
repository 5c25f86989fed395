// Rules about a cluster's optional features.
#include <algorithm>
#include <array>
#include <functional>

#include "api/cluster/spec.h"
#include "api/service/serve_config.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

// Whether any of a NetworkPolicy's `rules` has a port for which `is_wanted` holds.
bool AnyRuleAllows(JsonView rules, std::string_view protocol,
                   const std::function<bool(int64_t first, int64_t last)>& is_wanted) {
  const auto allows = [&](JsonView entry) {
    const std::optional<int64_t> port = entry["port"].Int();
    // A port that is absent stands for all, and one that has a name may be any.
    return entry["protocol"].Text("TCP") == protocol &&
           (!port || is_wanted(*port, entry["endPort"].Int().value_or(*port)));
  };
  return std::ranges::any_of(rules.Items(), [&](JsonView rule) {
    return rule["ports"].Items().empty() || std::ranges::any_of(rule["ports"].Items(), allows);
  });
}

bool AllowsPort(JsonView rules, std::string_view protocol, int64_t port) {
  return AnyRuleAllows(rules, protocol,
                       [&](int64_t first, int64_t last) { return first <= port && port <= last; });
}

// OpenShift's DNS pods listen on 5353.
bool AllowsDns(JsonView rules) {
  return AllowsPort(rules, "UDP", 53) || AllowsPort(rules, "UDP", 5353);
}

// The API server is on its nodes' network, so no selector of pods matches it.
bool AllowsApiServer(JsonView rules) {
  JsonArray by_address;
  for (const JsonView rule : rules.Items()) {
    const std::vector<JsonView> peers = rule["to"].Items();
    if (peers.empty() ||
        std::ranges::any_of(peers, [](JsonView peer) { return peer["ipBlock"].exists(); }))
      by_address.push_back(rule.json());
  }
  const Json candidates = std::move(by_address);
  return std::ranges::any_of(std::array{443, 6443, 8443, 16443},
                             [&](int port) { return AllowsPort(candidates, "TCP", port); });
}

}  // namespace

void CheckDnsEgress(const Field& spec) {
  const Field policy = spec["networkPolicy"];
  if (!Restricts(policy, "Egress")) return;
  if (const Field rules = policy["head"]["egressRules"]; !AllowsDns(rules))
    rules.Report(
        "has no rule for DNS (UDP port 53), so the head cannot fetch shipped code or packages");
  for (const Field& group : spec["workerGroupSpecs"].Children()) {
    const std::string name = group["groupName"].Text();
    if (const Field rules = PolicyOfWorkers(policy, name)["egressRules"]; !AllowsDns(rules))
      rules.Report(
          "has no rule for DNS (UDP port 53), so the workers of group {} cannot find the head",
          name);
  }
}

void CheckHeadEgress(const Field& spec) {
  if (!Restricts(spec["networkPolicy"], "Egress")) return;
  const Field rules = spec["networkPolicy"]["head"]["egressRules"];
  const ClusterSpec cluster = ClusterSpec::Read(spec, {});
  if ((cluster.autoscaling || cluster.kubernetes_tokens) && !AllowsApiServer(rules)) {
    rules.Report(
        "has no rule for the API server (an ipBlock, and often TCP port 443 or 6443), so {}",
        cluster.autoscaling ? "the autoscaler cannot work" : "Ray cannot review tokens");
  }
  const auto is_not_dns = [](int64_t first, int64_t last) {
    return first != last || (first != 53 && first != 5353);
  };
  if (AnyRuleAllows(rules, "TCP", is_not_dns)) return;
  if (cluster.uses_redis()) rules.Report("has no rule for Redis, so the head cannot start");
  if (cluster.history_collector)
    rules.Report("has no rule for object storage, so the history collector cannot upload");
}

void CheckServeIngress(const Field& spec) {
  const Field policy = spec["rayClusterConfig"]["networkPolicy"];
  if (!Restricts(policy, "Ingress")) return;
  const int64_t port = ProxyPortOf(ParseServeConfig(spec["serveConfigV2"].Text()));
  const auto check = [&](const Field& part, std::string_view pods) {
    if (!AllowsPort(part["ingressRules"], "TCP", port))
      part["ingressRules"].Report(
          "has no rule for TCP port {}, so requests that go to {} are dropped", port, pods);
  };
  if (!spec["excludeHeadPodFromServeSvc"].IsTrue()) check(policy["head"], "the head");
  for (const Field& group : spec["rayClusterConfig"]["workerGroupSpecs"].Children())
    check(PolicyOfWorkers(policy, group["groupName"].Text()), "group " + group["groupName"].Text());
}

void CheckRocksDbVersion(const Field& spec) {
  constexpr RayVersion kFirst{2, 57};
  const Field backend = spec["gcsFaultToleranceOptions"]["backend"];
  if (backend.Text() != "rocksdb") return;
  const ClusterSpec cluster = ClusterSpec::Read(spec, {});
  if (cluster.RayVersionOf(cluster.head).value_or(kFirst) < kFirst)
    backend.Report("rocksdb needs Ray 2.57 or later, and the head's Ray is older");
}

void CheckSharedClaim(const Field& spec) {
  const Field claim = spec["rayClusterConfig"]["gcsFaultToleranceOptions"]["storage"]["claimName"];
  if (!claim.Text().empty() && spec["upgradeStrategy"]["type"].Text() != "None")
    claim.Report(
        "would be shared by two clusters in an upgrade, and RocksDB admits only one; leave it out");
}

void CheckCollectorBackend(const Field& spec) {
  const Field backend = VariableIn(spec["historyServerOptions"]["collectorOptions"]["env"],
                                   "STORAGE_BACKEND")["value"];
  if (backend.exists() &&
      std::ranges::count(Words("gcs s3 azureblob aliyunoss"), Lower(backend.Text())) == 0)
    backend.Report(
        "is not a backend that KubeRay's collector supports; use gcs, s3, azureblob or aliyunoss");
}

void CheckTokenAccounts(const Field& spec) {
  if (!spec["authOptions"]["enableK8sTokenAuth"].IsTrue()) return;
  for (const Field& group : GroupsOf(spec)) {
    if (const Field account = group["template"]["spec"]["serviceAccountName"];
        account.Text().empty())
      account.Report(
          "is not set, and enableK8sTokenAuth needs an account that may create tokenreviews and "
          "subjectaccessreviews");
  }
}

}  // namespace heliostat::lint
