#include "cli/doctor/operator_search.h"

#include <algorithm>
#include <set>

#include "backends/kube/leader_election.h"

namespace heliostat {
namespace {

constexpr const char* kOperatorLabels =
    "app.kubernetes.io/name in (heliostat,kuberay,kuberay-operator)";
// A leader renews its Lease every 2 s. Waiting to see a renewal works even if the clocks differ.
constexpr Duration kRenewalLimit = 7s;
constexpr Duration kLeasePollInterval = 250ms;

struct ListResult {
  Objects objects;
  bool is_complete = false;
};

// Lists in all namespaces, or if that fails, in those where operators are usually installed.
Task<ListResult> ListVisible(Target& target, Scope scope) {
  if (Result<Objects> all = co_await target.store().ListAll(scope))
    co_return {*std::move(all), true};
  ListResult listed;
  const std::set<std::string> namespaces = {target.ns(),  "heliostat",      "default",
                                            "ray-system", "kuberay-system", "kuberay-operator"};
  for (const std::string& ns : namespaces) {
    scope.ns = ns;
    if (const Result<Objects> some = co_await target.store().ListAll(scope)) {
      listed.objects.insert(listed.objects.end(), some->begin(), some->end());
    } else if (!scope.name.empty()) {
      if (const Result<Object> one = co_await target.store().Get(scope.kind, {ns, scope.name}))
        listed.objects.push_back(*one);
    }
  }
  co_return listed;
}

// Returns the name of the holder's pod, or "" if nobody renews the Lease by `deadline`.
Task<std::string> AwaitRenewal(Target& target, const Object& lease, Time deadline) {
  if (lease["spec"]["holderIdentity"].Text().empty()) co_return "";
  while (true) {
    const Object latest = (co_await target.store().Get(Kind::kLease, lease.key())).value_or(lease);
    const std::string holder = latest["spec"]["holderIdentity"].Text();
    if (!holder.empty() && latest["spec"]["renewTime"].Text() != lease["spec"]["renewTime"].Text())
      co_return std::string(Cut(holder, "_").before);
    if (target.loop().Now() >= deadline) co_return "";
    co_await target.loop().Sleep(kLeasePollInterval);
  }
}

FoundOperator ReadDeployment(const Object& deployment) {
  FoundOperator found =
      FoundOperator::Read(deployment.key(), deployment["spec"]["template"]["spec"]);
  found.is_ready = deployment["status"]["readyReplicas"].Int().value_or(0) > 0;
  found.is_alive = found.is_ready && found.elects == false;
  return found;
}

// Marks the leader's Deployment as alive, or adds the leader if no known Deployment owns it.
Task<> AddLeader(Target& target, Key leader, std::vector<FoundOperator>& operators) {
  FoundOperator* owner = nullptr;
  for (FoundOperator& found : operators) {
    // A Deployment's pod is called NAME-HASH-SUFFIX.
    const std::string prefix = found.key.name + "-";
    if (found.lease_ns == leader.ns && leader.name.starts_with(prefix) &&
        Split(leader.name.substr(prefix.size()), '-').size() <= 2) {
      owner = &found;
    }
  }
  if (owner == nullptr) {
    const Object pod = (co_await target.store().Get(Kind::kPod, leader)).value_or(Object());
    owner = &operators.emplace_back(FoundOperator::Read(leader, pod["spec"]));
  }
  owner->is_alive = true;
  owner->elects = true;
}

CheckResult JudgeAlive(const FoundOperator& found, const std::string& ns) {
  const std::string state = Format(
      "{} {}", found.Describe(),
      found.elects == false ? "is ready, with leader election off" : "is renewing its Lease");
  if (found.watched) return {"operator", Health::kOk, Format("{}, and watches {}", state, ns)};
  return {"operator", Health::kWarning, Format("{}, but may not watch {}", state, ns),
          "Its settings cannot be read from here. If jobs get no status, look at its "
          "--watch-namespace"};
}

}  // namespace

Task<OperatorSearch> OperatorSearch::Run(Target& target) {
  const ListResult leases =
      co_await ListVisible(target, {.kind = Kind::kLease, .name = kOperatorLease});
  const Time deadline = target.loop().Now() + kRenewalLimit;
  const ListResult deployments =
      co_await ListVisible(target, {.kind = Kind::kDeployment, .labels = kOperatorLabels});
  OperatorSearch search{.saw_all_leases = leases.is_complete,
                        .saw_all_deployments = deployments.is_complete};
  for (const Object& deployment : deployments.objects) {
    // KubeRay's other programs share the label.
    if (!deployment.name().contains("apiserver") && !deployment.name().contains("history"))
      search.operators.push_back(ReadDeployment(deployment));
  }
  for (const Object& lease : leases.objects) {
    const std::string leader = co_await AwaitRenewal(target, lease, deadline);
    if (!leader.empty()) co_await AddLeader(target, {lease.ns(), leader}, search.operators);
  }
  // Live operators come first, and then those that are known to watch particular namespaces.
  std::ranges::sort(search.operators, std::greater(), [](const FoundOperator& found) {
    return std::tuple(found.is_alive, found.watched.has_value(), found.is_ready,
                      found.watched && !found.watched->empty());
  });
  co_return search;
}

const FoundOperator* OperatorSearch::For(const std::string& ns) const {
  const auto found =
      std::ranges::find_if(operators, [&](const FoundOperator& each) { return each.MayWatch(ns); });
  return found == operators.end() ? nullptr : &*found;
}

CheckResult OperatorSearch::Judge(const std::string& ns) const {
  Strings serving;
  for (const FoundOperator& each : operators) {
    if (each.is_alive && each.watched && each.MayWatch(ns)) serving.push_back(each.Describe());
  }
  if (serving.size() > 1) {
    return {"operator", Health::kProblem,
            Format("{} act on {} at once", Join(serving, " and "), ns),
            "Remove all but one, or give them the same --leader-election-namespace"};
  }
  const FoundOperator* found = For(ns);
  if (found != nullptr && found->is_alive) return JudgeAlive(*found, ns);

  const std::string ask = "Ask an administrator to run `heliostat doctor`, if jobs get no status";
  if (found != nullptr && found->is_ready && (!saw_all_leases || !found->elects)) {
    return {"operator", Health::kWarning,
            Format("{} is ready, but no Lease shows that it is active", found->Describe()), ask};
  }
  if (found != nullptr) {
    return {"operator", Health::kProblem,
            Format("{} {}", found->Describe(),
                   found->is_ready ? "is not renewing its Lease" : "has no ready pod"),
            Format("See why with `kubectl -n {0} describe deployment/{1}` and\n"
                   "`kubectl -n {0} logs deployment/{1}`",
                   found->key.ns, found->key.name)};
  }
  if (!saw_all_leases || !saw_all_deployments) {
    return {"operator", Health::kWarning,
            Format("no operator was seen for namespace {}, but you may not list every {}", ns,
                   saw_all_leases ? "Deployment" : "Lease"),
            ask};
  }
  if (!operators.empty() && operators.front().is_alive) {
    return {"operator", Health::kProblem,
            Format("{} watches only {}", operators.front().Describe(),
                   Join(operators.front().watched.value_or(Strings()), ", ")),
            Format("Choose one of those with -n, or install it again with {} in --watch-namespace",
                   ns)};
  }
  return {"operator", Health::kProblem,
          Format("no operator was found for namespace {}: nothing renews a Lease named {}", ns,
                 kOperatorLease),
          "Install one with `heliostat install --apply`, or the chart.\n"
          "An operator that runs outside the cluster with leader election off cannot be seen"};
}

}  // namespace heliostat
