#include <list>

#include "api/job/status.h"
#include "cli/commands/commands.h"
#include "cli/job_runner.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/keep_on_failure.h"
#include "client/runs.h"
#include "client/verdict.h"

namespace heliostat {
namespace {

class RerunCommand : public ObjectCommand {
 public:
  RerunCommand() : ObjectCommand({Kind::kRayJob}, {.with_history = true, .takes_several = true}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    runner_.Declare(flags);
    flags.Add("--failed", only_failed_, "Run only the jobs that failed or were stopped");
    AddFlags(flags, env_, "again, as history keeps no secrets");
    flags.AddTrailing(runner_.options().command);
  }

  Result<> CheckUsage() override {
    TRY(ObjectCommand::CheckUsage());
    if (names_one() || (runner_.options().name.empty() && !runner_.options().keep)) return {};
    return Fail(Code::kInvalid, "--name and --keep are for one job");
  }

 private:
  Async<int> RunOnAll(Target& target, std::vector<FoundObject> all) override {
    std::erase_if(all, [this](const FoundObject& job) {
      return only_failed_ &&
             (!IsFinal(JobStatus::StateOf(job.object["status"])) || ExitCodeFor(job.object) == 0);
    });
    if (all.empty()) {
      Say("no job has failed, so none is run again");
      co_return 0;
    }
    co_return co_await (names_one() ? RunOn(target, all.front())
                                    : RunTogether(target, std::move(all)));
  }

  Async<int> RunOn(Target& target, FoundObject found) override {
    Deployer deployer(target, {});
    CO_TRY_ASSIGN(ManifestSet set,
                  co_await CopyJob(target, found, runner_.options(), env_, deployer));
    co_return co_await runner_.Run(target, deployer, std::move(set));
  }

  // No job is replaced until all are known to be ready for that.
  Async<int> RunTogether(Target& target, std::vector<FoundObject> all) {
    CO_TRY(runner_.CheckFlags());
    std::list<Deployer> deployers;
    std::vector<JobRunner::Creation> creations;
    std::set<std::string> names;

    for (const FoundObject& found : all) {
      if (!names.insert(found.object.name()).second)
        co_return Fail(Code::kInvalid, "two runs of {} cannot exist at once", found.object.name());
      CO_TRY_ASSIGN(const Object replaced, co_await FindJobToReplace(target, found.object.key()));
      Deployer& deployer = deployers.emplace_back(target, LaunchOptions());
      CO_TRY_ASSIGN(ManifestSet set,
                    co_await CopyJob(target, found, runner_.options(), env_, deployer));
      CO_TRY(co_await deployer.Prepare(set));
      CO_TRY(co_await CheckMayKeepOnFailure(target, set.manifests.back().object));
      RecordUnshippedCode(set.manifests.back().object, deployer.launch());
      creations.push_back({&deployer, std::move(set.manifests.back()), replaced});
    }
    co_return co_await runner_.RunSeveral(target, std::move(creations),
                                          {names.begin(), names.end()});
  }

  JobRunner runner_;
  EnvOptions env_;
  bool only_failed_ = false;
};

}  // namespace

SubcommandPtr MakeRerun() { return std::make_unique<RerunCommand>(); }

}  // namespace heliostat
