#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "sim/stage.h"

namespace heliostat::sim {

// What all the operator's processes have in common.
struct Traffic {
  int64_t writes = 0;
  int64_t faults = 0;
  Strings warnings;  // The messages of the operator's Warning events.
  Time last_write;   // Those that a quota refuses do not count.
  std::map<Kind, Time> stalled_until;
  // The API server's cache misses the changes of a kind until then, so no watch ever reports them.
  std::map<Kind, Time> losing_until;
  std::set<std::string> lost_versions;
};

// Lies between one process of the operator and all that it talks to.
class Wire {
 public:
  // `on_crash` must destroy the process, but not before the loop's next turn.
  Wire(Stage& stage, Traffic& traffic, std::string name, std::function<void()> on_crash)
      : stage_(stage), traffic_(traffic), name_(std::move(name)), on_crash_(std::move(on_crash)) {}

  Traffic& traffic() { return traffic_; }

  // One way. It never arrives once the wire is cut.
  Task<> Travel();
  void Cut() { is_cut_ = true; }

  // Carries a write there and its answer back, unless a fault has it otherwise.
  template <typename T>
  Async<T> Write(std::string what, Async<T> write, Result<T> conflict) {
    co_await Travel();
    const std::optional<WriteFault> fault = NextFault(what);
    if (fault == WriteFault::kCrashBefore) co_await Crash();
    Result<T> answer = std::move(conflict);
    if (fault != WriteFault::kConflict) answer = co_await write;
    if (!answer) stage_.Trace("{}: refused: {}", name_, answer.error().message);
    if (!FailedWith(answer, Code::kDenied)) traffic_.last_write = stage_.now();
    if (fault == WriteFault::kCrashAfter) co_await Crash();
    co_await Travel();
    if (fault == WriteFault::kLoseReply) co_return Fail(Code::kUnavailable, "connection reset");
    co_return answer;
  }

 private:
  std::optional<WriteFault> NextFault(std::string_view what);
  Task<> Crash();

  Stage& stage_;
  Traffic& traffic_;
  std::string name_;
  std::function<void()> on_crash_;
  bool is_cut_ = false;
};

}  // namespace heliostat::sim
