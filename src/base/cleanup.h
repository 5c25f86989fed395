#pragma once

#include <utility>

namespace heliostat {

// Calls a function when its scope is left, be it by a return or by cancellation.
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
