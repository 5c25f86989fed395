#pragma once

#include <optional>
#include <string>

#include "base/async/event_loop.h"
#include "store/object_store.h"

namespace heliostat {

// KubeRay's, so that its operator and ours never act at once.
inline constexpr const char* kOperatorLease = "ray-operator-leader";

// One contender for a Lease, by the rules and the timing of Go's client, so that KubeRay's operator
// can be another.
class LeaderElection {
 public:
  LeaderElection(EventLoop& loop, ObjectStore& store, Key lease, std::string identity)
      : loop_(loop), store_(store), key_(std::move(lease)), identity_(std::move(identity)) {}

  Task<> Acquire();
  // Renews the Lease, and returns when we may no longer act on it.
  Task<> Hold();
  // Lets the next leader start at once. Stop acting first.
  Task<> Release();

 private:
  // Whether we hold it now.
  Async<bool> AcquireOrRenew();
  Task<bool> TryAcquireOrRenew(Duration limit);

  EventLoop& loop_;
  ObjectStore& store_;
  Key key_;
  std::string identity_;
  // Another's claim runs out by our uptime, counted from when we saw it change.
  Json observed_spec_;
  Duration observed_at_{};
  std::optional<Duration> renewed_at_;
  std::string last_error_;
};

}  // namespace heliostat
