// `suspend` and `resume`.
#include "api/job/spec.h"
#include "cli/commands/commands.h"
#include "cli/job_watch.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "cli/output/progress.h"

namespace heliostat {
namespace {

class SuspendCommand : public ObjectCommand {
 public:
  explicit SuspendCommand(bool suspend)
      : ObjectCommand({Kind::kRayJob, Kind::kRayCluster}), suspend_(suspend) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    if (suspend_) flags.Add("--no-wait", no_wait_, "Return without waiting for the pods to go");
  }

 private:
  Async<int> RunOn(Target& target, Kind kind, Object object) override {
    if (kind == Kind::kRayJob) CO_TRY(CheckJob(object));
    Json patch;
    At(patch, {"spec", "suspend"}) = suspend_;
    CO_TRY_ASSIGN(object, co_await target.store().Patch(kind, object.key(), std::move(patch)));
    TaskGroup notice;
    notice.Spawn(target.SayIfIgnored(kind, object));
    if (suspend_ && !no_wait_ && kind == Kind::kRayCluster)
      CO_TRY(co_await target.AwaitNoPods(object.key()));
    if (suspend_ && !no_wait_ && kind == Kind::kRayJob) {
      const JobWatch watch{
          .until = [](const JobStatus& status) { return status.state == JobState::kSuspended; }};
      CO_TRY_ASSIGN(object, co_await watch.Follow(target, object));
      if (JobStatus::Read(object["status"]).state != JobState::kSuspended) {
        co_return Fail(Code::kConflict, "{} before it could be suspended",
                       DescribeVerdict(object, true));
      }
    }
    Print(Format("{}/{} {}\n", NounFor(kind), object.name(), suspend_ ? "suspended" : "resumed"));
    co_return 0;
  }

  Result<> CheckJob(const Object& job) const {
    if (IsFinal(JobStatus::Read(job["status"]).state)) {
      return Fail(Code::kConflict, "job {} has ended; `heliostat run` runs it again", job.name());
    }
    if (suspend_ && !JobSpec::Read(job["spec"]).owns_cluster()) {
      return Fail(Code::kInvalid,
                  "a job with a clusterSelector cannot be suspended; stop it instead");
    }
    if (suspend_ && !job["spec"]["shutdownAfterJobFinishes"].IsTrue()) {
      return Fail(Code::kInvalid,
                  "only a job with shutdownAfterJobFinishes: true can be suspended");
    }
    return {};
  }

  bool suspend_;
  bool no_wait_ = false;
};

}  // namespace

SubcommandPtr MakeSuspend() { return std::make_unique<SuspendCommand>(true); }
SubcommandPtr MakeResume() { return std::make_unique<SuspendCommand>(false); }

}  // namespace heliostat
