#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>

#include "base/async/task_group.h"
#include "net/io_loop.h"

namespace heliostat {

// A second event loop on a thread of its own, for work that may block. Work starts there in the
// order in which it is handed over, and must own or copy whatever it uses.
//
// Call every method on the thread of the `home` loop. Only the destructor blocks that thread.
class LoopThread {
 public:
  using Work = std::function<Task<>(EventLoop&)>;
  enum class OnStall : uint8_t { kFail, kKeepWaiting };

  // `subject` names what the thread may block on, such as "the history volume".
  LoopThread(IoLoop& home, std::string subject, Duration stall_limit = 10s);
  LoopThread(const LoopThread&) = delete;
  LoopThread& operator=(const LoopThread&) = delete;
  // Lets queued work start, and cancels it at its next wait. A stalled thread is detached, and
  // starts no more work.
  ~LoopThread();

  // Fails with kUnavailable while the thread has been blocked for longer than the limit.
  Result<> CheckHealth() const;

  void Post(Work work);
  // Returns when `work` has ended. Cancelling this cancels `work` at its next wait.
  Async<> Run(Work work, OnStall on_stall);

 private:
  struct Shared;

  void Enqueue(std::function<void(Shared&)> step);
  Task<> RunWatchdog();

  IoLoop& home_;
  std::string subject_;
  Duration stall_limit_;
  std::shared_ptr<Shared> shared_;
  std::thread thread_;
  int64_t runs_ = 0;
  Duration stalled_for_{};
  TaskGroup watchdog_;
};

}  // namespace heliostat
