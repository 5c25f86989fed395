#include "base/async/signal.h"

namespace heliostat {
namespace {

Task<> NotifyAtEnd(Task<> task, Signal& signal) {
  co_await task;
  signal.Notify();
}

}  // namespace

Signal::Waiter::~Waiter() {
  if (signal_ != nullptr && task_) signal_->waiters_.erase(entry_);
}

void Signal::Waiter::await_suspend(std::coroutine_handle<> task) {
  task_ = task;
  entry_ = signal_->waiters_.insert(signal_->waiters_.end(), this);
  if (limit_) resume_ = signal_->loop_.After(*limit_, task);
}

Signal::~Signal() {
  for (Waiter* waiter : waiters_) waiter->signal_ = nullptr;
}

void Signal::Notify() {
  for (Waiter* waiter : std::exchange(waiters_, {})) {
    waiter->signal_ = nullptr;
    waiter->notified_ = true;
    waiter->resume_ = loop_.After(0ms, waiter->task_);
  }
}

Task<> Race(EventLoop& loop, Task<> first, Task<> second) {
  Signal finished(loop);
  TaskGroup group;
  group.Spawn(NotifyAtEnd(std::move(first), finished));
  if (!group.empty()) group.Spawn(NotifyAtEnd(std::move(second), finished));
  if (group.size() == 2) co_await finished.Wait();
}

}  // namespace heliostat
