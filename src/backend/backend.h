#pragma once

#include <memory>

#include "api/endpoint.h"
#include "backend/object_store.h"
#include "net/http.h"

namespace heliostat {

// Where objects are kept and pods run: Kubernetes, this machine, or a simulation.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  virtual ObjectStore& store() = 0;
  // Connects when it is first used. It must not outlive the backend.
  virtual std::unique_ptr<Http> Reach(const Endpoint& endpoint) = 0;
};

}  // namespace heliostat
