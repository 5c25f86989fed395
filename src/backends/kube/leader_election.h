#pragma once

#include <optional>
#include <string>

#include "base/async/event_loop.h"
#include "store/object_store.h"

namespace heliostat {

// KubeRay's operator uses the same Lease, so the two operators never act at once.
inline constexpr const char* kOperatorLease = "ray-operator-leader";

// Competes for a Lease with the rules and timing of client-go, which KubeRay's operator uses.
class LeaderElection {
 public:
  LeaderElection(EventLoop& loop, ObjectStore& store, Key lease, std::string identity)
      : loop_(loop), store_(store), key_(std::move(lease)), identity_(std::move(identity)) {}

  Task<> Acquire();
  // Keeps renewing the Lease, and returns when leadership is lost.
  Task<> Hold();
  // Lets the next leader start at once. The caller must have stopped acting as leader.
  Task<> Release();

 private:
  // Returns whether this process now holds the Lease.
  Async<bool> AcquireOrRenew();
  Task<bool> TryAcquireOrRenew(Duration limit);

  EventLoop& loop_;
  ObjectStore& store_;
  Key key_;
  std::string identity_;
  // Clocks may differ, so another holder's lease is timed from when its spec was seen to change.
  Json observed_spec_;
  Duration observed_at_{};
  std::optional<Duration> renewed_at_;
  std::string last_error_;
};

}  // namespace heliostat
