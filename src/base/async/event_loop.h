#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "base/async/task.h"
#include "base/time.h"

namespace heliostat {

class EventLoop;

// A callback that has been scheduled. Destroying the timer cancels it.
class Timer {
 public:
  Timer() = default;
  Timer(Timer&& other) noexcept : loop_(std::exchange(other.loop_, nullptr)), key_(other.key_) {}
  Timer& operator=(Timer other) noexcept {
    std::swap(loop_, other.loop_);
    std::swap(key_, other.key_);
    return *this;
  }
  ~Timer();

 private:
  friend class EventLoop;
  using Key = std::pair<Duration, uint64_t>;  // The due time, then the order of creation.

  Timer(EventLoop* loop, Key key) : loop_(loop), key_(std::move(key)) {}

  EventLoop* loop_ = nullptr;
  Key key_;
};

// Runs tasks and timers on one thread. The loop must outlive its timers and tasks.
class EventLoop {
 public:
  EventLoop() = default;
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  virtual ~EventLoop() = default;

  // The wall clock, for timestamps.
  virtual Time Now() const = 0;
  // The monotonic clock, which timers use.
  virtual Duration Uptime() const = 0;

  // Schedules `callback`, never calling it inline. Callbacks with one due time run in FIFO order.
  [[nodiscard]] Timer After(Duration delay, std::function<void()> callback);

  Task<> Sleep(Duration duration);

  // Runs the loop until `task` ends.
  template <typename T>
  T Run(Task<T> task) {
    internal::TaskValue<T> result;
    RunToEnd(StoreResult(std::move(task), result));
    return result.Take();
  }

 protected:
  // Handles input and output, waiting at most `limit` for some.
  virtual void Poll(std::optional<Duration> limit) = 0;

 private:
  friend class Timer;

  template <typename T>
  static Task<> StoreResult(Task<T> task, internal::TaskValue<T>& result) {
    if constexpr (std::is_void_v<T>) {
      co_await task;
    } else {
      result.return_value(co_await task);
    }
  }

  void RunToEnd(Task<> task);
  void RunDueTimers();

  std::map<Timer::Key, std::function<void()>> timers_;
  uint64_t timers_made_ = 0;
};

}  // namespace heliostat
