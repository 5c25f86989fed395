#pragma once

#include <functional>
#include <memory>
#include <string>

#include "api/core/endpoint.h"
#include "net/http/http.h"
#include "store/object_store.h"

namespace heliostat {

inline constexpr int kLogTailLines = 20;
inline constexpr size_t kLogTailBytes = 4096;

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

  // The end of a container's log, or with `previous` of its run before this one.
  virtual Async<std::string> ReadLogTail(Key pod, std::string container, bool previous) = 0;
  // Core events that may tell why the named Job has no pod, or with no name, why pods of the
  // namespace do not start. Of very many, only some.
  virtual Async<> ListEvents(Key about, std::function<void(JsonView)> on_event) = 0;
};

}  // namespace heliostat
