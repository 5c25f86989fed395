#include "cli/doctor/checks.h"
#include "cli/doctor/operator_search.h"
#include "cli/output/console.h"

namespace heliostat {
namespace {

Task<CheckResult> ExamineServer(Target& target) {
  const Result<Json> answer = co_await target.CallApi("/version");
  if (answer)
    co_return {"server", Health::kOk, "Kubernetes " + JsonView(*answer)["gitVersion"].Text()};
  co_return {"server", Health::kProblem, Join(Words(answer.error().message), " "),
             FailedWith(answer, Code::kDenied)
                 ? "Log in to the cluster again, or renew the kubeconfig's credentials"
                 : "See that the cluster is up, and that the kubeconfig has its address and its "
                   "certificate"};
}

// Uses API discovery, which every user may read, unlike the CRDs themselves.
Task<CheckResult> ExamineCrds(Target& target) {
  const Result<Json> answer = co_await target.CallApi("/apis/ray.io/v1");
  if (!answer && !FailedWith(answer, Code::kNotFound)) {
    co_return {"crds", Health::kWarning, "not checked: " + answer.error().message,
               "Try again, or ask an administrator to run this"};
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
  const FoundOperator* found = search.For(target.ns());
  if (found == nullptr) co_return results;
  results.push_back(co_await ExamineOperatorRights(target, *found));
  if (found->history_is_temporary) {
    results.push_back(
        {"history", Health::kWarning,
         "history and shipped code are lost whenever the operator's pod is replaced",
         "Give the operator a claim, with the chart's historyStorageClass or historyVolume"});
  }
  co_return results;
}

}  // namespace heliostat
