#pragma once

#include <deque>

#include "base/async/signal.h"
#include "base/cleanup.h"

namespace heliostat {

// Runs at most `limit` tasks at a time, in FIFO order.
class Semaphore {
 public:
  Semaphore(EventLoop& loop, size_t limit) : loop_(loop), limit_(limit) {}

  template <typename T>
  Task<T> Run(Task<T> task) {
    Signal turn(loop_);
    queue_.push_back(&turn);
    const Cleanup leave([&] {
      std::erase(queue_, &turn);
      if (queue_.size() >= limit_) queue_[limit_ - 1]->Notify();
    });
    if (queue_.size() > limit_) co_await turn.Wait();
    co_return co_await task;
  }

 private:
  EventLoop& loop_;
  size_t limit_;
  std::deque<Signal*> queue_;  // The first `limit_` are running.
};

}  // namespace heliostat
