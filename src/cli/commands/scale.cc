
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/jobs.h"

namespace heliostat {
namespace {

class ScaleCommand : public ObjectCommand {
 public:
  ScaleCommand() : ObjectCommand({Kind::kRayCluster, Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--replicas", replicas_, "The new number of replicas");
    flags.Required();
    flags.Add("-g,--group,--worker-group NAME", group_,
              "The worker group to resize, if there are several");
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(const Object cluster, co_await ClusterOf(target, found.kind, found.object));
    CO_TRY(co_await ScaleGroup(target, cluster, group_, replicas_.value_or(0)));
    Print(Format("cluster/{} scaled\n", cluster.name()));
    co_return 0;
  }

  std::optional<int64_t> replicas_;
  std::string group_;
};

}  // namespace

SubcommandPtr MakeScale() { return std::make_unique<ScaleCommand>(); }

}  // namespace heliostat
