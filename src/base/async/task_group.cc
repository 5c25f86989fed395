#include "base/async/task_group.h"

namespace heliostat {

// A coroutine that frees itself when it ends.
struct TaskGroup::Root {
  struct promise_type {
    Root get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };

  std::coroutine_handle<> handle;
};

TaskGroup::Root TaskGroup::Drive(Task<> task, std::list<std::coroutine_handle<>>::iterator entry) {
  co_await task;
  running_.erase(entry);
}

void TaskGroup::Spawn(Task<> task) {
  const auto entry = running_.emplace(running_.end());
  const std::coroutine_handle<> root = Drive(std::move(task), entry).handle;
  *entry = root;
  root.resume();
}

void TaskGroup::Cancel() {
  while (!running_.empty()) {
    const std::coroutine_handle<> root = running_.back();
    running_.pop_back();
    root.destroy();
  }
}

}  // namespace heliostat
