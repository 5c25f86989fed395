#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/object_names.h"
#include "cli/output/console.h"
#include "client/objects.h"
#include "client/run_code.h"

namespace heliostat {
namespace {

class CheckoutCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("JOB", job_, "A job's name, or the id of a run such as train@3");
    flags.Required();
    flags.Add("DIR", folder_, "A new or empty folder");
    flags.Required();
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    TRY_ASSIGN(const ObjectNames named, ObjectNames::ParseOne({job_}, {Kind::kRayJob}));
    job_ = named.name();
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
    CO_TRY_ASSIGN(const FoundObject found,
                  co_await FindObject(*target, {Kind::kRayJob}, job_, /*with_history=*/true));
    CO_TRY_ASSIGN(const int64_t files, co_await CheckOutCode(*target, found.object, folder_));
    Say("wrote {} to {}", Count(files, "file"), folder_);
    co_return 0;
  }

 private:
  std::string job_;
  std::string folder_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeCheckout() { return std::make_unique<CheckoutCommand>(); }

}  // namespace heliostat
