// Expected failures are returned as values. A broken invariant is a bug, and fails a CHECK.
#pragma once

#include <cstdint>
#include <expected>
#include <source_location>
#include <string>
#include <string_view>
#include <utility>

#include "base/format.h"

namespace heliostat {

enum class Code : uint8_t {
  kInvalid,  // The request is wrong, and repeating it will not help.
  kNotFound,
  kAlreadyExists,
  kConflict,  // The object changed since it was read.
  kExpired,   // A watch is too far behind to be resumed.
  kDenied,
  kUnavailable,  // Worth trying again.
  kInternal,
};

struct Error {
  Code code = Code::kInternal;
  std::string message;  // For a person: what failed and what to try.
};

template <typename T = void>
using Result = std::expected<T, Error>;
using Failure = std::unexpected<Error>;

template <typename... Args>
Failure Fail(Code code, fmt::format_string<Args...> format, Args&&... args) {
  return Failure(Error{code, Format(format, std::forward<Args>(args)...)});
}

// Converts errno to a failure with the message "cannot <attempted> <subject>: <cause>".
Failure FailFromErrno(std::string_view attempted, std::string_view subject = "");

// Puts `context` in front of a failure's message.
template <typename T>
Result<T> Within(std::string_view context, Result<T> result) {
  if (!result) result.error().message = Format("{}: {}", context, result.error().message);
  return result;
}

template <typename T>
bool FailedWith(const Result<T>& result, Code code) {
  return !result && result.error().code == code;
}

[[noreturn]] void CheckFailed(const char* condition,
                              std::source_location where = std::source_location::current());

}  // namespace heliostat

#define CHECK(condition) ((condition) ? void() : ::heliostat::CheckFailed(#condition))

// TRY(result) returns early on failure. TRY_ASSIGN(const auto x, result) also takes the value.
// Coroutines use the CO_ forms.
#define TRY(...) HELIOSTAT_TRY(return, HELIOSTAT_UNIQUE(__COUNTER__), __VA_ARGS__)
#define CO_TRY(...) HELIOSTAT_TRY(co_return, HELIOSTAT_UNIQUE(__COUNTER__), __VA_ARGS__)
#define TRY_ASSIGN(target, ...) \
  HELIOSTAT_ASSIGN(return, HELIOSTAT_UNIQUE(__COUNTER__), target, __VA_ARGS__)
#define CO_TRY_ASSIGN(target, ...) \
  HELIOSTAT_ASSIGN(co_return, HELIOSTAT_UNIQUE(__COUNTER__), target, __VA_ARGS__)

#define HELIOSTAT_PASTE(a, b) a##b
#define HELIOSTAT_UNIQUE(counter) HELIOSTAT_PASTE(tried_, counter)
#define HELIOSTAT_TRY(leave, name, ...) \
  if (auto name = (__VA_ARGS__); !name) leave ::heliostat::Failure(std::move(name).error())
#define HELIOSTAT_ASSIGN(leave, name, target, ...)                \
  auto name = (__VA_ARGS__);                                      \
  if (!name) leave ::heliostat::Failure(std::move(name).error()); \
  target = *std::move(name)
