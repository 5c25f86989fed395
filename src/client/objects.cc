#include "client/objects.h"

#include <map>
#include <set>

#include "api/job/spec.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "client/history_client.h"
#include "client/runs.h"

namespace heliostat {

NameOrder OrderByName(const Object& object) {
  const std::string name = object.name();
  return {object.ns(), name.substr(0, name.find_last_not_of("0123456789") + 1), name.size(), name};
}

Async<FoundObject> FindObject(Target& target, std::vector<Kind> kinds, std::string name,
                              bool with_history) {
  if (IsRunId(name)) {
    CO_TRY_ASSIGN(FoundObject run, co_await FindRun(target, name));
    if (run.exists() || with_history) co_return run;
    co_return Fail(Code::kNotFound, "job {} has been deleted or replaced, and is only in history",
                   name);
  }
  const Result<Object> first = co_await target.Get(kinds.front(), name);
  if (first) co_return FoundObject{kinds.front(), *first};
  if (!FailedWith(first, Code::kNotFound)) CO_TRY(first);
  for (const Kind kind : std::span(kinds).subspan(1)) {
    if (const Result<Object> other = co_await target.Get(kind, name))
      co_return FoundObject{kind, *other};
  }
  if (with_history && kinds.front() == Kind::kRayJob) {
    CO_TRY_ASSIGN(const std::vector<AttemptRecord> recorded,
                  Within(first.error().message,
                         co_await HistoryClient(target).Attempts({target.ns(), name}, "")));
    if (!recorded.empty()) co_return FoundObject{Kind::kRayJob, recorded.back().job, recorded};
  }
  co_return Failure(first.error());
}

Async<std::vector<AttemptRecord>> AttemptsOf(Target& target, const FoundObject& job) {
  if (!job.exists()) co_return job.recorded;
  co_return co_await HistoryClient(target).Attempts(job.object.key(), job.object.uid());
}

Async<Object> ClusterOf(Target& target, Kind kind, Object object) {
  if (kind == Kind::kRayCluster) co_return object;
  if (kind == Kind::kRayService) {
    const std::string current =
        ActiveClusterOf(object).empty() ? PendingClusterOf(object) : ActiveClusterOf(object);
    if (current.empty())
      co_return Fail(Code::kNotFound, "service {} has no cluster; it is {}", object.name(),
                     ServiceStateOf(object));
    co_return co_await target.Get(Kind::kRayCluster, current);
  }
  const std::string name = object["status"]["rayClusterName"].Text();
  if (!name.empty()) {
    Result<Object> cluster = co_await target.Get(Kind::kRayCluster, name);
    // A cluster that was kept warm may have passed to another job.
    const bool has_passed_on =
        cluster && JobSpec::Read(object["spec"]).owns_cluster() && !cluster->IsControlledBy(object);
    if (!has_passed_on && !FailedWith(cluster, Code::kNotFound)) co_return cluster;
  }
  co_return Fail(Code::kNotFound, "job {} has no cluster; it is {}", object.name(),
                 object["status"]["jobDeploymentStatus"].Text("new"));
}

Json ManifestOf(Kind kind, const Object& object) {
  Json manifest = NewObject(kind, object.key(), object.metadata()["labels"].TextFields());
  for (const auto& [key, value] : object.metadata()["annotations"].TextFields()) {
    if (!annotation::IsState(key)) At(manifest, {"metadata", "annotations", key}) = value;
  }
  At(manifest, {"spec"}) = object["spec"].json();
  return manifest;
}

Async<Objects> ListObjects(Target& target, Scope scope) {
  if (scope.kind == Kind::kPod && scope.labels.empty()) scope.labels = label::kCluster;
  const bool are_jobs = scope.kind == Kind::kRayJob;
  CO_TRY_ASSIGN(Objects objects, co_await target.store().ListAll(std::move(scope)));
  if (are_jobs) std::ranges::sort(objects, {}, OrderByName);
  co_return objects;
}

Async<JobList> ListJobsWithHistory(Target& target, Scope scope, int64_t limit) {
  CO_TRY_ASSIGN(const Objects live, co_await ListObjects(target, scope));
  CO_TRY_ASSIGN(HistoryClient::Page page, co_await HistoryClient(target).Jobs(scope, limit));
  std::set<std::string> live_uids;
  for (const Object& job : live) live_uids.insert(job.uid());

  std::multimap<Time, Object> by_age;
  std::ranges::reverse(page.jobs);
  for (const Object& job : page.jobs) {
    if (!live_uids.contains(job.uid())) by_age.emplace(job.created(), MarkedAsDeleted(job));
  }
  for (const Object& job : live) by_age.emplace(job.created(), job);
  JobList list{.has_older = !page.next.empty()};
  for (const auto& [created, job] : by_age) list.jobs.push_back(job);
  co_return list;
}

}  // namespace heliostat
