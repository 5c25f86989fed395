#pragma once

#include <string>

#include "client/objects.h"
#include "net/http/loopback_guard.h"
#include "net/http/server.h"

namespace heliostat {

// Serves a cluster's dashboard on a loopback port, to whoever has the entry address.
class DashboardRelay {
 public:
  // `target` and `ray` must outlive the relay. Each request goes to where `ray` then points.
  DashboardRelay(Target& target, const RayAccess& ray, Fd listener);

  std::string EntryUrl() const { return guard_.EntryUrl(); }

 private:
  Task<> Handle(Exchange& exchange);

  Target& target_;
  const RayAccess& ray_;
  LoopbackGuard guard_;
  HttpServer server_;
};

}  // namespace heliostat
