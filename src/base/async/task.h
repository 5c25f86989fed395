#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

#include "base/error.h"

namespace heliostat {

namespace internal {

template <typename T>
struct TaskValue {
  void return_value(T result) { value.emplace(std::move(result)); }
  T Take() { return *std::move(value); }  // NOLINT(bugprone-unchecked-optional-access)

  std::optional<T> value;
};

template <>
struct TaskValue<void> {
  void return_void() {}
  void Take() {}
};

}  // namespace internal

// A coroutine that starts when it is awaited. Destroying a suspended task cancels it: its locals
// are destroyed as by a return, and it is never resumed.
//
// Reference and view parameters must outlive the task, as they do in `co_await F(x)`. A coroutine
// that is passed to TaskGroup::Spawn should take its parameters by value.
template <typename T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : internal::TaskValue<T> {
    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().caller;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::terminate(); }

    std::coroutine_handle<> caller;
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (handle_) handle_.destroy();
  }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() { return handle_.promise().Take(); }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// A task that can fail.
template <typename T = void>
using Async = Task<Result<T>>;

}  // namespace heliostat
