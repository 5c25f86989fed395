#pragma once

#include <string>

#include "base/async/task_group.h"
#include "client/objects.h"

namespace heliostat {

// Forwards Ray Client's connections from a loopback port to a cluster's head. A connection can run
// code, so unless Ray requires a token, only this user's connections are accepted.
class ClientRelay {
 public:
  // `target` and `ray` must outlive the relay.
  ClientRelay(Target& target, const RayAccess& ray, Fd listener);

  // Returns the ray:// address, and on a second line any variables that a client needs.
  std::string Instructions() const;

 private:
  Task<> AcceptAll();
  Task<> ServeClient(Fd client);
  Async<> Relay(Stream& client);
  Async<> RelayLocally(Stream& client);

  Target& target_;
  const RayAccess& ray_;
  int port_;
  Descriptor listener_;
  TaskGroup tasks_;
};

}  // namespace heliostat
