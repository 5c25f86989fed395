#include "http_api/web/call.h"

#include "api/secret_variables.h"
#include "client/jobs.h"
#include "client/summary.h"

namespace heliostat {
namespace {

Async<FoundObject> FindNamed(const PageCall& call, std::string name) {
  // Only jobs have ids of runs, and an empty name would find the list.
  if (Cut(name, "@").before.empty() || (name.contains('@') && call.kind() != Kind::kRayJob))
    co_return Fail(Code::kInvalid, "\"{}\" is not the name of a {}", name, NameOf(call.kind()));
  co_return co_await FindObject(call.target, {call.kind()}, name, /*with_history=*/true);
}

}  // namespace

Kind PageCall::kind() const {
  const std::string word = Variable("kind");
  if (word == "clusters") return Kind::kRayCluster;
  if (word == "services") return Kind::kRayService;
  return word == "schedules" ? Kind::kRayCronJob : Kind::kRayJob;
}

Result<std::optional<int64_t>> PageCall::Number(std::string_view name) const {
  constexpr int64_t kLargest = int64_t{1} << 53U;
  const std::optional<int64_t> number = ParseInt(Parameter(name));
  if (Parameter(name).empty() || (number >= 0 && number <= kLargest)) return number;
  return Fail(Code::kInvalid, "`{}` must be a whole number, 0 or more", name);
}

Async<FoundObject> PageCall::Find() const { return FindNamed(*this, Variable("name")); }

Async<FoundObject> PageCall::FindMasked(std::string name) const {
  CO_TRY_ASSIGN(FoundObject found, co_await FindNamed(*this, std::move(name)));
  found.object = WithSecretsMasked(found.object);
  for (AttemptRecord& record : found.recorded) record.job = WithSecretsMasked(record.job);
  co_return found;
}

TargetPtr PageCall::LastingTarget() const { return target.In(target.ns(), Listener::Silent()); }

Async<Json> PageCall::StartJob(Deployer& deployer, ManifestSet set) const {
  CO_TRY_ASSIGN(const Manifest manifest,
                co_await PrepareJob(target, deployer, std::move(set), {.detach = true}));
  CO_TRY_ASSIGN(const Object job, co_await deployer.Create(manifest));
  co_return JsonObject{{"started", SummaryOf(Kind::kRayJob, job).json()}};
}

}  // namespace heliostat
