#pragma once

#include <utility>

namespace heliostat {

// Calls a function on scope exit, which includes the cancellation of a coroutine.
template <typename Function>
class Cleanup {
 public:
  explicit Cleanup(Function function) : function_(std::move(function)) {}
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;
  ~Cleanup() { function_(); }

 private:
  Function function_;
};

}  // namespace heliostat
