#pragma once

#include "base/async/signal.h"
#include "engine/poll_rate.h"
#include "history/archive_thread.h"
#include "plan/plan.h"
#include "store/backend.h"

namespace heliostat {

// Keeps Ray Serve on one cluster at a plan's goal, and reports its state, in the background. It
// sends a config only if Ray holds another, since a repeat would cancel a build that is under way.
class ServeWatcher {
 public:
  struct Hooks {
    std::function<void()> on_change;  // Is called when the report changes.
    std::function<void(std::string reason, std::string message)> on_event;
  };

  // `archive` may be null. `owner` is the object whose plan has the goal.
  ServeWatcher(EventLoop& loop, Backend& backend, ArchiveThread* archive, const PollRate& poll_rate,
               Object owner, ServeGoal goal, Hooks hooks);

  const ServeGoal& goal() const { return goal_; }
  // The new goal must have the same dashboard.
  void Pursue(ServeGoal goal);
  // Returns null until Ray has been asked once.
  const ServeReport* report() const { return report_ ? &*report_ : nullptr; }

 private:
  Task<> Run();
  Task<ServeReport> Poll(ServeGoal goal);
  // Returns Serve's details, after sending the config if Ray lacks it.
  Async<Json> Configure(ServeReport& report);
  bool Holds(JsonView details, const Json& request) const;
  // Returns `config` with its shipped code uploaded to Ray, and named by URIs.
  Async<Json> DeliverCode(const Json& config);
  Task<> ProbeProxies(JsonView details, ServeReport& report);
  Task<> Probe(const ServeGoal::Proxy& proxy, ServeReport& report);
  Async<> Drain(const ServeGoal::Drain& drain, ServeReport& report);

  EventLoop& loop_;
  Backend& backend_;
  ArchiveThread* archive_;
  const PollRate& poll_rate_;
  Object owner_;
  ServeGoal goal_;
  Hooks hooks_;
  std::unique_ptr<Http> dashboard_;
  JobsClient client_;
  bool authenticated_ = false;

  // The last request that Ray accepted from this watcher, and the copy of it that Ray then showed.
  struct Accepted {
    Json request;
    Json copy;
  };
  std::optional<Accepted> accepted_;
  struct Delivery {
    Json config;
    Json request;
    Duration at{};  // An uptime.
  };
  Delivery delivery_;
  std::set<std::string> suspects_;  // The pods that take traffic, and failed their last probe.
  std::optional<ServeReport> report_;
  Duration changed_at_{};  // The uptime at which the goal or the report last changed.
  Signal goal_changed_;
  TaskGroup task_;
};

}  // namespace heliostat
