#pragma once

#include <coroutine>
#include <list>

#include "base/async/task.h"

namespace heliostat {

// Owns concurrent tasks, and cancels them when it is destroyed. Declare the group after whatever
// its tasks use. A task must not cancel or destroy its own group.
class TaskGroup {
 public:
  TaskGroup() = default;
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  ~TaskGroup() { Cancel(); }

  // Runs `task` at once, up to its first wait.
  void Spawn(Task<> task);
  void Cancel();

  size_t size() const { return running_.size(); }
  bool empty() const { return running_.empty(); }

 private:
  struct Root;
  Root Drive(Task<> task, std::list<std::coroutine_handle<>>::iterator entry);

  std::list<std::coroutine_handle<>> running_;
};

}  // namespace heliostat
