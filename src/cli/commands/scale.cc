#include <algorithm>

#include "api/cluster/spec.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "plan/support.h"

namespace heliostat {
namespace {

class ScaleCommand : public ObjectCommand {
 public:
  ScaleCommand() : ObjectCommand({Kind::kRayCluster, Kind::kRayJob}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--replicas", replicas_, "The new size");
    flags.Required();
    flags.Add("-g,--group,--worker-group", group_, "Which group, if there are several");
  }

 private:
  Async<int> RunOn(Target& target, Kind kind, Object object) override {
    CO_TRY_ASSIGN(Object cluster, co_await ClusterOf(target, kind, object));
    // The list of groups is written whole, so it must not have changed since it was read.
    while (true) {
      CO_TRY_ASSIGN(Json scaled, Scaled(cluster, target.settings().can));
      Json patch;
      At(patch, {"metadata", "resourceVersion"}) = cluster.version();
      At(patch, {"spec", "workerGroupSpecs"}) = std::move(At(scaled, {"spec", "workerGroupSpecs"}));
      const Result<Object> stored =
          co_await target.store().Patch(Kind::kRayCluster, cluster.key(), std::move(patch));
      if (stored) break;
      if (!FailedWith(stored, Code::kConflict)) CO_TRY(stored);
      CO_TRY_ASSIGN(cluster, co_await target.Get(Kind::kRayCluster, cluster.name()));
    }
    if (!moved_bound_.empty()) Say("{} is now {} too", moved_bound_, replicas_.value_or(0));
    Print(Format("cluster/{} scaled\n", cluster.name()));
    co_return 0;
  }

  Result<Json> Scaled(const Object& cluster, const Capabilities& can) {
    const int64_t replicas = replicas_.value_or(0);
    const ClusterSpec spec = ClusterSpec::Read(cluster["spec"], {});
    Strings names;
    for (const GroupSpec& group : spec.workers) names.push_back(group.name);
    if (names.empty())
      return Fail(Code::kInvalid, "cluster {} has no worker groups", cluster.name());
    const auto chosen =
        group_.empty() && names.size() == 1 ? names.begin() : std::ranges::find(names, group_);
    if (chosen == names.end())
      return Fail(Code::kInvalid, "choose with --group among {}", Join(names, ", "));
    const auto index = static_cast<size_t>(chosen - names.begin());

    Json scaled = cluster.json();
    Json& group = MakeArray(At(scaled, {"spec", "workerGroupSpecs"}))[index];
    At(group, {"replicas"}) = replicas;
    moved_bound_ = replicas < spec.workers[index].min_replicas ? "minReplicas" : "";
    if (replicas > spec.workers[index].max_replicas) moved_bound_ = "maxReplicas";
    if (!moved_bound_.empty()) At(group, {moved_bound_}) = replicas;
    if (const Problems problems = Refusals(Kind::kRayCluster, scaled, can); !problems.empty()) {
      return Fail(Code::kInvalid, "{}", Summarize(problems));
    }
    return scaled;
  }

  std::optional<int64_t> replicas_;
  std::string group_;
  std::string moved_bound_;  // It would have held the group back.
};

}  // namespace

SubcommandPtr MakeScale() { return std::make_unique<ScaleCommand>(); }

}  // namespace heliostat
