// The rules about a job in which everything waits. A task that merely takes long matches none.
#include <algorithm>
#include <set>

#include "base/encoding.h"
#include "base/json/text.h"
#include "plan/diagnosis/holdings.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

bool IsQueuedOnActor(JsonView task) {
  const std::string state = task["state"].Text();
  return task["type"].Text() == "ACTOR_TASK" &&
         (state == "SUBMITTED_TO_WORKER" || state.starts_with("PENDING_ACTOR_TASK"));
}

// The unfinished tasks of a job, and what they wait for.
class WaitGraph {
 public:
  WaitGraph(JsonView activity, const std::vector<ProcessStack>& stacks)
      : tasks_(activity["tasks"].Items()), stacks_(stacks) {
    for (const JsonView task : tasks_) {
      parents_.insert(task["parent"].Text());
      if (IsRunningTask(task)) running_on_actor_.emplace(task["actor"].Text(), task);
      if (task["type"].Text() == "ACTOR_CREATION_TASK") unborn_.insert(task["actor"].Text());
    }
  }

  // Whether no task can go on by itself, unless it only lacks resources.
  bool AllTasksWait() const {
    return std::ranges::all_of(tasks_, [this](JsonView task) { return Waits(task); });
  }

  // Returns a running task, and a call of its own that is queued on an actor that waits too.
  std::optional<Diagnosis> FindCycle() const {
    for (const JsonView call : tasks_) {
      if (!IsQueuedOnActor(call)) continue;
      const JsonView busy = running_on_actor_.at(call["actor"].Text());
      const auto caller = std::ranges::find(tasks_, call["parent"].Text(),
                                            [](JsonView task) { return task["id"].Text(); });
      if (caller == tasks_.end() || !parents_.contains(busy["id"].Text())) continue;
      const bool calls_itself = (*caller)["id"].Text() == busy["id"].Text();
      return Diagnosis{
          cause::kDeadlock, "",
          Format("{} waits for {}, which cannot start while {}", (*caller)["name"].Text(),
                 call["name"].Text(),
                 calls_itself ? "the first call occupies their shared actor"
                              : Format("its actor is running {}, which is also waiting",
                                       busy["name"].Text())),
          "An actor runs one call at a time. Make its methods async and await the call, or raise "
          "its max_concurrency, or do not wait for the call",
          ""};
    }
    return std::nullopt;
  }

 private:
  bool Waits(JsonView task) const {
    const std::string state = task["state"].Text();
    if (state == "PENDING_ARGS_AVAIL") return true;
    if (state == "PENDING_NODE_ASSIGNMENT")
      return task["type"].Text() != "ACTOR_TASK" || unborn_.contains(task["actor"].Text());
    if (IsQueuedOnActor(task)) return running_on_actor_.contains(task["actor"].Text());
    if (!IsRunningTask(task)) return false;
    // These are the calls with which ray.util.queue.Queue blocks.
    if (task["name"].Text().starts_with("_QueueActor.")) return true;
    const auto stack = std::ranges::find_if(stacks_, [&](const ProcessStack& process) {
      return process.node_id == task["node"].Text() && process.pid == task["pid"].Int() &&
             !process.position.empty();
    });
    if (stack != stacks_.end() && (stack->is_blocked || !stack->is_in_ray))
      return stack->is_blocked;
    // Where its stack does not tell, a task is taken to wait if it has unfinished tasks of its own.
    return parents_.contains(task["id"].Text());
  }

  std::vector<JsonView> tasks_;
  const std::vector<ProcessStack>& stacks_;
  std::set<std::string> parents_;
  std::set<std::string> unborn_;  // The actors whose constructor has not finished.
  std::map<std::string, JsonView> running_on_actor_;
};

std::string RemedyFor(const PendingDemand& pending, Holding::Holder holder) {
  if (!pending.group.empty()) {
    return "Add bundles to its placement group, or schedule it outside the group with "
           "scheduling_strategy=\"DEFAULT\"";
  }
  switch (holder) {
    case Holding::Holder::kEntrypoint:
      return "The driver holds these resources until it ends. Lower entrypointNumCpus, "
             "entrypointNumGpus or entrypointResources, or add workers";
    case Holding::Holder::kPlacementGroup:
      return "A placement group reserves these resources even while it is unused. Schedule the "
             "work in it with PlacementGroupSchedulingStrategy, remove or shrink it, or add "
             "workers";
    case Holding::Holder::kTask:
      return "A task that waits in ray.get releases only its CPUs. Let only the task that uses the "
             "resource ask for it, or add workers";
    case Holding::Holder::kDetached:
      return "A detached actor or placement group outlives the job that made it. End it with "
             "ray.kill or ray.util.remove_placement_group, or add workers";
    default:
      return "An actor holds its resources for as long as it lives. Make fewer actors, let each "
             "ask for less (such as num_cpus=0), end those that are done with ray.kill, or add "
             "workers";
  }
}

std::string DescribeAsking(const PendingDemand& pending) {
  const std::string resources = DescribeResources(pending.demand.Total());
  return Format("{} asks for {}{}", pending.demand.who, resources.empty() ? "a worker" : resources,
                pending.group.empty() ? "" : " in its placement group");
}

// Matches if nothing that is pending fits beside what will not be released.
std::optional<Diagnosis> FindStarvation(Evidence& evidence, JsonView activity,
                                        const std::vector<PendingDemand>& all_pending) {
  std::vector<Holding> holdings = ListHoldings(evidence, activity, /*tasks_wait=*/true);
  std::erase_if(holdings, [](const Holding& holding) {
    return holding.holder == Holding::Holder::kOtherJob;
  });
  std::optional<Diagnosis> first;
  for (const PendingDemand& pending : all_pending) {
    const std::vector<Holding> obstacles = FindObstacles(evidence, activity, pending, holdings);
    if (obstacles.empty()) return std::nullopt;
    if (first) continue;
    RayResources held;
    for (const Holding& holding : obstacles) AddResources(held, holding.resources);
    const Holding& chief = *std::ranges::min_element(obstacles, {}, &Holding::holder);
    const Strings lines = DescribeHoldings(obstacles);
    first = {cause::kInfeasible, "",
             Format("{}, which does not fit beside the {} held by {}{}, and no running task will "
                    "release them",
                    DescribeAsking(pending), DescribeResources(held), chief.who,
                    lines.size() > 1 ? " and others" : ""),
             RemedyFor(pending, chief.holder), Join(lines, "\n")};
  }
  return first;
}

std::optional<Diagnosis> FindLackOfWorkers(Evidence& evidence, JsonView activity,
                                           const std::vector<PendingDemand>& all_pending) {
  const std::vector<Holding> holdings = ListHoldings(evidence, activity, /*tasks_wait=*/true);
  for (const PendingDemand& pending : all_pending) {
    if (pending.is_placement_group || !HasRoomNow(evidence, activity, pending, holdings)) continue;
    const RuleResult found = ExplainWorkerStart(evidence, pending.demand.who);
    return found ? std::optional(found->diagnosis) : std::nullopt;
  }
  return std::nullopt;
}

std::optional<Diagnosis> FindBlockedDriver(const Evidence& evidence, JsonView activity) {
  const auto is_driver = [](const ProcessStack& stack) { return stack.what == kDriverProcess; };
  const auto may_go_on = [](const ProcessStack& stack) {
    return !stack.error.empty() || (!stack.position.empty() && !stack.is_blocked);
  };
  const auto driver = std::ranges::find_if(evidence.stacks, is_driver);
  if (driver == evidence.stacks.end() || !driver->is_blocked ||
      std::ranges::any_of(evidence.stacks, may_go_on)) {
    return std::nullopt;
  }
  // With no task of its own, a driver in ray.get waits for another job's.
  if (activity["tasks"].Items().empty() && driver->position.starts_with("in ray."))
    return std::nullopt;
  Diagnosis found{
      cause::kNoProgress, driver->pod,
      Format("The driver waits {}, and no running task can unblock it", driver->position),
      "Find what should release the lock, set the event or send the result. `heliostat "
      "stack` shows every thread",
      ""};
  for (const JsonView task : activity["tasks"].Items()) {
    if (!IsRunningTask(task)) continue;
    const std::string name = task["name"].Text();
    if (name.starts_with("_QueueActor.")) {
      const bool is_empty = name.contains(".get");
      found.summary =
          Format("The job waits for a Ray Queue that is {}, and no running task can {} it",
                 is_empty ? "empty" : "full", is_empty ? "fill" : "empty");
      found.remedy = Format("Find out why its {} has ended or never ran, and give {} a timeout",
                            is_empty ? "producer" : "consumer", is_empty ? "get" : "put");
      break;
    }
    for (const ProcessStack& stack : evidence.stacks) {
      if (stack.pid != task["pid"].Int() || stack.node_id != task["node"].Text()) continue;
      found.pod = stack.pod;
      found.summary =
          Format("Task {} waits {}, the driver waits {}, and no running task can unblock them",
                 name, stack.position, driver->position);
    }
  }
  return found;
}

std::string DigestOfWork(JsonView activity) {
  return Hex(
      Sha256(WriteJson(activity["tasks"].json()) + WriteJson(activity["placementGroups"].json())));
}

}  // namespace

RuleResult ExplainStall(Evidence& evidence) {
  const JsonView activity = ActivityOf(evidence);
  const WaitGraph graph(activity, evidence.stacks);
  if (!activity["isComplete"].IsTrue() || !graph.AllTasksWait()) return std::nullopt;
  const std::vector<PendingDemand> pending = ListPendingDemands(activity);
  std::optional<Diagnosis> found =
      pending.empty() ? graph.FindCycle() : FindStarvation(evidence, activity, pending);
  if (!found && pending.empty()) found = FindBlockedDriver(evidence, activity);
  if (!found && !pending.empty()) found = FindLackOfWorkers(evidence, activity, pending);
  if (!found) return std::nullopt;
  // One look cannot tell a stall from the moment between two tasks.
  const std::string digest = DigestOfWork(activity);
  if (DigestOfWork(evidence.AskRay(Topic::kRayStandstill, digest)) != digest) return std::nullopt;
  return Trouble{*std::move(found)};
}

std::vector<Awaited> ListAwaitedResources(Evidence& evidence) {
  constexpr size_t kMostDemands = 5;
  const JsonView activity = ActivityOf(evidence);
  std::vector<Awaited> awaited;
  for (const PendingDemand& pending : ListPendingDemands(activity)) {
    if (awaited.size() == kMostDemands) break;
    const std::vector<Holding> obstacles = FindObstacles(
        evidence, activity, pending, ListHoldings(evidence, activity, /*tasks_wait=*/false));
    awaited.push_back(
        {Format("{}, and {} not been placed", DescribeAsking(pending),
                pending.count == 1 ? "has" : Format("{} of them have", pending.count)),
         Join(DescribeHoldings(obstacles), "\n")});
  }
  return awaited;
}

}  // namespace heliostat
