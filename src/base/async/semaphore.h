#pragma once

#include <deque>

#include "base/async/signal.h"
#include "base/cleanup.h"

namespace heliostat {

// Lets a few tasks run at a time, in the order in which they came.
class Turnstile {
 public:
  Turnstile(EventLoop& loop, size_t width) : loop_(loop), width_(width) {}

  template <typename T>
  Task<T> Pass(Task<T> task) {
    Signal turn(loop_);
    line_.push_back(&turn);
    const Cleanup leave([&] {
      std::erase(line_, &turn);
      if (line_.size() >= width_) line_[width_ - 1]->Notify();
    });
    if (line_.size() > width_) co_await turn.Wait();
    co_return co_await task;
  }

 private:
  EventLoop& loop_;
  size_t width_;
  std::deque<Signal*> line_;  // The first `width_` are running.
};

}  // namespace heliostat
