#include "api/labels.h"
#include "cli/doctor/checks.h"
#include "cli/doctor/operator_search.h"
#include "cli/output/console.h"
#include "plan/cluster/auth.h"

namespace heliostat {
namespace {

Task<CheckResult> ExamineServer(Target& target) {
  const Result<Json> answer = co_await target.CallApi("/version");
  if (answer)
    co_return {"server", Health::kOk, "Kubernetes " + JsonView(*answer)["gitVersion"].Text()};
  co_return {"server", Health::kProblem, Join(Words(answer.error().message), " "),
             FailedWith(answer, Code::kDenied)
                 ? "Log in to the cluster again, or renew the kubeconfig's credentials"
                 : "Check that the cluster is up, and that the kubeconfig has its address and its "
                   "certificate"};
}

// Uses API discovery, which every user may read, unlike the CRDs themselves.
Task<CheckResult> ExamineCrds(Target& target) {
  const Result<Json> answer = co_await target.CallApi("/apis/ray.io/v1");
  if (!answer && !FailedWith(answer, Code::kNotFound)) {
    co_return {"crds", Health::kWarning, "not checked: " + answer.error().message,
               "Try again, or ask an administrator to run `heliostat doctor`"};
  }
  const Json served = answer.value_or(Json());
  Strings missing;
  for (const Kind kind : {Kind::kRayJob, Kind::kRayCluster}) {
    if (!JsonView(served)["resources"].Find("name", InfoOf(kind).plural).exists())
      missing.emplace_back(NameOf(kind));
  }
  if (missing.empty()) co_return {"crds", Health::kOk, "ray.io/v1 has RayJob and RayCluster"};
  co_return {"crds", Health::kProblem, Format("ray.io/v1 has no {}", Join(missing, " and no ")),
             Format("Run `heliostat install --only-crd KIND | kubectl apply -f -` for {}",
                    Join(missing, " and "))};
}

std::string ListSome(const Strings& names) {
  constexpr int64_t kMost = 20;
  if (std::ssize(names) <= kMost) return Join(names, ", ");
  return Format("{} and {} more", Join(Strings(names.begin(), names.begin() + kMost), ", "),
                std::ssize(names) - kMost);
}

// Looks in every namespace if the user may, and otherwise in the user's own.
Task<CheckResults> ExamineRayClusters(Target& target) {
  const Time soon = target.loop().Now() + std::chrono::days(30);
  Strings open;
  Strings expiring;
  const auto examine = [&](const Object& cluster) {
    const std::string name = Format("{}/{}", cluster.ns(), cluster.name());
    if (!cluster.is_deleting() && IsOpen(Cluster(cluster, target.settings()))) open.push_back(name);
    if (ParseTime(cluster.Annotation(annotation::kCertificateExpiry)).value_or(soon) < soon)
      expiring.push_back(name);
  };
  std::string where = "any namespace";
  Result<std::string> listed = co_await target.store().List({Kind::kRayCluster}, examine);
  if (FailedWith(listed, Code::kDenied)) {
    where = target.ns();
    listed = co_await target.store().List({Kind::kRayCluster, where}, examine);
  }
  CheckResult access{"open-clusters", Health::kOk,
                     Format("no RayCluster in {} is open to every pod", where)};
  if (!listed) {
    access.message = "not checked: " + listed.error().message;
  } else if (!open.empty()) {
    access = {access.check, Health::kWarning, "any pod can run code on " + ListSome(open),
              "Set `authOptions: {mode: token}` or `networkPolicy` in each manifest. The chart's\n"
              "defaultTokenAuth=true gives every new cluster a token"};
  }
  CheckResults results = {std::move(access)};
  if (!expiring.empty()) {
    results.push_back({"certificates", Health::kWarning,
                       "a certificate has less than 30 days left in " + ListSome(expiring),
                       "Each cluster's event MTLSCertificateExpiringSoon says what to restart"});
  }
  co_return results;
}

}  // namespace

Task<CheckResults> ExamineCluster(IoLoop& loop, const TargetOptions& options) {
  const Result<TargetPtr> opened = Target::Open(loop, options, Console());
  if (!opened) {
    co_return CheckResults{{"server", Health::kProblem, Join(Words(opened.error().message), " "),
                            "Check --context, --kubeconfig and -n; `kubectl config get-contexts` "
                            "lists the contexts"}};
  }
  Target& target = **opened;
  CheckResults results = {co_await ExamineServer(target)};
  if (results.back().health == Health::kProblem) co_return results;
  results.push_back(co_await ExamineCrds(target));
  const OperatorSearch search = co_await OperatorSearch::Run(target);
  results.push_back(search.Judge(target.ns()));
  results.push_back(co_await ExamineOwnRights(target));
  Extend(results, co_await ExamineRayClusters(target));
  const FoundOperator* found = search.For(target.ns());
  if (found == nullptr) co_return results;
  results.push_back(co_await ExamineOperatorRights(target, *found));
  if (found->history_is_temporary) {
    results.push_back({"history", Health::kWarning,
                       "history and shipped code are lost whenever the operator's pod is replaced",
                       "Give the operator a PersistentVolumeClaim, with the chart's "
                       "historyStorageClass or historyVolume"});
  }
  co_return results;
}

}  // namespace heliostat
