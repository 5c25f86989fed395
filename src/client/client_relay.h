#pragma once

#include <string>

#include "base/async/task_group.h"
#include "client/objects.h"

namespace heliostat {

// Carries Ray Client's connections from a loopback port to a local cluster's head. They can run
// code, so unless Ray itself wants a token, only this user's are taken.
class ClientRelay {
 public:
  // `target` and `ray` must outlive it.
  ClientRelay(Target& target, const RayAccess& ray, Fd listener);

  // The address, and on a second line any variables that a client needs.
  std::string Instructions() const;

 private:
  Task<> AcceptAll();
  Task<> Carry(Fd client);
  Async<> Relay(Stream& client);
  Async<> RelayLocally(Stream& client);

  Target& target_;
  const RayAccess& ray_;
  int port_;
  Descriptor listener_;
  TaskGroup tasks_;
};

}  // namespace heliostat
