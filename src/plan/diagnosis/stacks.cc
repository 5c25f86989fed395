// The rules that read Python stacks, which only a client has.
#include <algorithm>

#include "plan/diagnosis/activity.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

bool Calls(const ProcessStack& stack, std::string_view file, std::string_view function) {
  return std::ranges::any_of(stack.threads, [&](const ThreadStack& thread) {
    return std::ranges::any_of(thread.frames, [&](const std::string& frame) {
      return frame.contains(file) && frame.ends_with(function);
    });
  });
}

RuleResult ExplainFork(const Evidence& evidence) {
  const auto fork = std::ranges::find(evidence.stacks, true, &ProcessStack::is_stuck_after_fork);
  if (fork == evidence.stacks.end()) return std::nullopt;
  return Trouble{
      {cause::kNoProgress, fork->pod,
       Format("Process {}, a fork of a process that had connected to Ray, waits {} for ever",
              fork->pid, fork->position),
       "A fork has none of Ray's threads. Call Ray from the original process or its "
       "threads, or start the child with the method \"spawn\". For a PyTorch DataLoader, "
       "set num_workers=0",
       ""}};
}

// The calls of Ray Train that wait for every rank cannot return once a rank has finished.
RuleResult ExplainUnevenRanks(Evidence& evidence) {
  const auto is_rank = [](const ProcessStack& stack) {
    return stack.what.contains("RayTrainWorker");
  };
  const auto waits = [&](const ProcessStack& stack) {
    return is_rank(stack) &&
           (Calls(stack, "ray/train/", "report") || Calls(stack, "ray/train/", "barrier"));
  };
  const auto has_finished = [&](const ProcessStack& stack) {
    return is_rank(stack) && stack.error.empty() && stack.threads.empty();
  };
  const auto waiter = std::ranges::find_if(evidence.stacks, waits);
  if (waiter == evidence.stacks.end() || std::ranges::none_of(evidence.stacks, has_finished))
    return std::nullopt;
  int64_t trainers = 0;
  bool has_waited = false;
  for (const JsonView task : ActivityOf(evidence)["tasks"].Items()) {
    trainers += task["name"].Text() == "TrainController.run" ? 1 : 0;
    has_waited |=
        task["name"].Text().starts_with("SynchronizationActor.") && IsRunningTask(task) &&
        evidence.HasElapsed(task["since"].Timestamp().value_or(evidence.now), kSettleTime);
  }
  // With several trainers, the rank that has finished may be another's.
  if (!has_waited || trainers > 1) return std::nullopt;
  return Trouble{
      {cause::kNoProgress, waiter->pod,
       Format("A Ray Train worker waits {} for the others, and one of those has already finished",
              waiter->position),
       "Call ray.train.report the same number of times on every worker, whatever its rank", ""}};
}

}  // namespace

RuleResult ExplainStacks(Evidence& evidence) {
  RuleResult found = ExplainFork(evidence);
  return found ? found : ExplainUnevenRanks(evidence);
}

}  // namespace heliostat
