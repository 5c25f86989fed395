#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "backends/local/local_store.h"
#include "base/async/virtual_loop.h"
#include "sim/dice.h"
#include "sim/scenario.h"

namespace heliostat::sim {

inline const Key kJobKey{"ns", "j"};
inline const Key kCronJobKey{"ns", "cron"};
inline const Key kServiceKey{"ns", "s"};
inline const Key kSharedKey{"ns", "shared"};

struct Violation {
  std::string rule;
  std::string detail;
};

// The result of a call that never waits, as those to LocalStore.
template <typename T>
T Immediately(Task<T> task) {
  std::optional<T> result;
  const auto keep = [&]() -> Task<> { result.emplace(co_await task); };
  TaskGroup().Spawn(keep());
  return std::move(result).value();
}

// What every part of one run shares: the clock, the dice, the API server and the trace.
class Stage {
 public:
  using Observer = std::function<void(Kind, const Change&)>;

  Stage(const Scenario& played, bool tracing);

  // This clock never jumps. The operator and the store read `loop.Now()`, which may.
  Time now() const { return VirtualLoop::kStart + loop.Uptime(); }
  Task<> SleepUpTo(Duration limit) { return loop.Sleep(dice.UpTo(limit)); }

  // The observer gets each change to one of Ray's kinds, a pod, a Job or a way in for requests, in
  // the same millisecond.
  void Observe(Observer observer) { observers_.push_back(std::move(observer)); }
  Time last_change() const { return last_change_; }
  Objects PodsOf(const std::string& cluster) const;
  // Does nothing if the object has gone, even if another has its name.
  void SetStatus(Kind kind, const Object& object, Json status);

  bool is_tracing() const { return is_tracing_; }
  template <typename... Args>
  void Trace(fmt::format_string<Args...> format, Args&&... args) {
    if (is_tracing_) AddToTrace(Format(format, std::forward<Args>(args)...));
  }
  const std::string& trace() const { return trace_; }

  // Only the first is kept.
  template <typename... Args>
  void Violate(std::string rule, fmt::format_string<Args...> format, Args&&... args) {
    if (violation_) return;
    violation_ = {std::move(rule), Format(format, std::forward<Args>(args)...)};
    Trace("VIOLATION of {}: {}", violation_->rule, violation_->detail);
  }
  const std::optional<Violation>& violation() const { return violation_; }

  const Scenario& scenario;
  VirtualLoop loop;
  Dice dice;
  LocalStore store;
  Weather weather;
  Curse curse = Curse::kNone;  // Once it has struck.
  size_t pod_quota = 0;
  Time quota_until;
  Time cron_status_refused_until;

 private:
  Result<> Admit(Kind kind, const Object& wanted, bool is_new) const;
  Task<> Relay(Kind kind);
  void AddToTrace(std::string_view line);

  bool is_tracing_;
  std::string trace_;
  std::optional<Violation> violation_;
  std::vector<Observer> observers_;
  Time last_change_;
  TaskGroup relays_;
};

}  // namespace heliostat::sim
