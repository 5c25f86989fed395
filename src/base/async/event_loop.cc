#include "base/async/event_loop.h"

#include <algorithm>

#include "base/async/signal.h"
#include "base/async/task_group.h"

namespace heliostat {

Timer::~Timer() {
  if (loop_ != nullptr) loop_->timers_.erase(key_);
}

Timer EventLoop::After(Duration delay, std::function<void()> callback) {
  const Timer::Key key(Uptime() + std::max(delay, 0ms), timers_made_++);
  timers_.emplace(key, std::move(callback));
  return {this, key};
}

Task<> EventLoop::Sleep(Duration duration) {
  Signal never(*this);
  co_await never.Wait(duration);
}

void EventLoop::RunToEnd(Task<> task) {
  TaskGroup main;
  main.Spawn(std::move(task));
  while (!main.empty()) {
    std::optional<Duration> limit;
    if (!timers_.empty()) limit = std::max(timers_.begin()->first.first - Uptime(), 0ms);
    Poll(limit);
    RunDueTimers();
  }
}

void EventLoop::RunDueTimers() {
  // Timers that the callbacks create wait for the next iteration, so that I/O is never starved.
  const Timer::Key end(Uptime(), timers_made_);
  while (!timers_.empty() && timers_.begin()->first < end) {
    timers_.extract(timers_.begin()).mapped()();
  }
}

}  // namespace heliostat
