#include "cli/object_command.h"

#include "api/job/spec.h"
#include "cli/history_client.h"

namespace heliostat {

void ObjectCommand::Declare(Flags& flags) {
  std::string help = Format("A {}'s name", NounFor(kinds_.front()));
  for (size_t other = 1; other < kinds_.size(); ++other)
    help += Format(", or {}/NAME", NounFor(kinds_[other]));
  flags.Add(kinds_.front() == Kind::kRayJob ? "JOB" : "CLUSTER", words_, help);
  target_flags_.Declare(flags);
}

Result<> ObjectCommand::CheckUsage() {
  TRY_ASSIGN(named_, ObjectNames::ParseOne(words_, kinds_));
  return {};
}

Async<int> ObjectCommand::Run(IoLoop& loop) {
  CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_flags_));
  Result<Object> object = co_await target->Get(named_.kind, named_.name());
  const bool kind_was_left_out = words_[0] == named_.name() && words_.size() == 1;
  for (size_t other = 1;
       kind_was_left_out && other < kinds_.size() && FailedWith(object, Code::kNotFound); ++other) {
    if (Result<Object> found = co_await target->Get(kinds_[other], named_.name())) {
      named_.kind = kinds_[other];
      object = std::move(found);
    }
  }
  if (FailedWith(object, Code::kNotFound) && named_.kind == Kind::kRayJob) {
    object = co_await Recall(*target, {target->ns(), named_.name()}, object.error());
  }
  CO_TRY(object);
  co_return co_await RunOn(*target, named_.kind, *std::move(object));
}

Async<Object> ObjectCommand::Recall(Target& /*target*/, Key /*key*/, Error not_found) {
  co_return Failure(std::move(not_found));
}

Async<Object> RecordedJobCommand::Recall(Target& target, Key key, Error not_found) {
  CO_TRY_ASSIGN(recalled_, Within(not_found.message,
                                  co_await HistoryClient(target).Attempts(std::move(key), "")));
  if (recalled_.empty()) co_return Failure(std::move(not_found));
  co_return recalled_.back().job;
}

Async<std::vector<AttemptRecord>> RecordedJobCommand::AttemptsOf(Target& target,
                                                                 const Object& job) {
  if (!job_exists()) co_return recalled_;
  co_return co_await HistoryClient(target).Attempts(job.key(), job.uid());
}

Async<Object> ClusterOf(Target& target, Kind kind, Object object) {
  if (kind == Kind::kRayCluster) co_return object;
  const std::string name = object["status"]["rayClusterName"].Text();
  if (!name.empty()) {
    Result<Object> cluster = co_await target.Get(Kind::kRayCluster, name);
    // One that was kept warm may have passed to another job.
    const bool has_passed_on =
        cluster && JobSpec::Read(object["spec"]).owns_cluster() && !cluster->IsControlledBy(object);
    if (!has_passed_on && !FailedWith(cluster, Code::kNotFound)) co_return cluster;
  }
  co_return Fail(Code::kNotFound, "job {} has no cluster; it is {}", object.name(),
                 object["status"]["jobDeploymentStatus"].Text("new"));
}

}  // namespace heliostat
