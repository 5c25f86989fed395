#include "cli/target_upstream.h"

#include "client/deployer.h"
#include "client/live_diagnosis.h"
#include "client/manifest_files.h"
#include "client/ray_access.h"

namespace heliostat {
namespace {

Result<> ErrorsOf(const ManifestSet& set) {
  Problems problems;
  for (const Finding& finding : set.errors) problems.push_back(finding.problem);
  for (const Finding& finding : set.skipped) problems.push_back(finding.problem);
  return problems.empty() ? Result<>() : Fail(Code::kInvalid, "{}", Summarize(problems));
}

}  // namespace

Async<Object> TargetUpstream::Create(Kind kind, Json object) {
  if (!is_local()) co_return co_await store().Create(kind, std::move(object));
  ManifestSet set;
  set.Add(std::move(object), Origin());
  AddRefusals(set, target_->settings().can);
  CO_TRY(ErrorsOf(set));
  Deployer deployer(*target_, launch_);
  CO_TRY(co_await deployer.FindMissingReferences(set));
  CO_TRY(ErrorsOf(set));
  CO_TRY(deployer.PrepareLaunch(set));
  co_return co_await deployer.Create(set.manifests.front());
}

Async<Upstream::Head> TargetUpstream::FindHead(Object cluster) {
  CO_TRY_ASSIGN(RayAccess ray, co_await FindRay(*target_, std::move(cluster)));
  co_return Head{std::move(ray.dashboard), std::move(ray.token)};
}

Async<std::optional<Diagnosis>> TargetUpstream::Diagnose(Object cluster) {
  return DiagnoseCluster(*target_, cluster);
}

}  // namespace heliostat
