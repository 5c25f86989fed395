#pragma once

#include <coroutine>
#include <list>
#include <optional>

#include "base/async/event_loop.h"
#include "base/async/task_group.h"

namespace heliostat {

// Lets tasks wait for "something changed". A notification that nobody waits for is lost, so check
// the condition first: `while (!done) co_await signal.Wait();`.
class Signal {
 public:
  class [[nodiscard]] Waiter {
   public:
    Waiter(Signal& signal, std::optional<Duration> limit) : signal_(&signal), limit_(limit) {}
    Waiter(const Waiter&) = delete;
    Waiter& operator=(const Waiter&) = delete;
    ~Waiter();

    bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> task);
    bool await_resume() const { return notified_; }

   private:
    friend class Signal;

    Signal* signal_;  // Null once this waiter has left the signal's list.
    std::optional<Duration> limit_;
    std::coroutine_handle<> task_;
    std::list<Waiter*>::iterator entry_;
    Timer resume_;
    bool notified_ = false;
  };

  explicit Signal(EventLoop& loop) : loop_(loop) {}
  Signal(const Signal&) = delete;
  Signal& operator=(const Signal&) = delete;
  ~Signal();

  // Awaiting the result gives false if `limit` passed first.
  Waiter Wait(std::optional<Duration> limit = std::nullopt) { return {*this, limit}; }

  // Resumes the tasks that are waiting now, on a later iteration of the loop.
  void Notify();

 private:
  EventLoop& loop_;
  std::list<Waiter*> waiters_;
};

// Runs both tasks until one ends, and cancels the other.
Task<> Race(EventLoop& loop, Task<> first, Task<> second);

// Cancels `task` and fails with kUnavailable if it takes longer than `limit`.
template <typename T>
Async<T> WithTimeout(EventLoop& loop, Duration limit, Async<T> task) {
  std::optional<Result<T>> result;
  const auto keep = [&result](Async<T> owned) -> Task<> { result.emplace(co_await owned); };
  co_await Race(loop, keep(std::move(task)), loop.Sleep(limit));
  if (result) co_return *std::move(result);
  co_return Fail(Code::kUnavailable, "no answer in {}", FormatDuration(limit));
}

}  // namespace heliostat
