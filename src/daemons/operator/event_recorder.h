#pragma once

#include <deque>
#include <string>

#include "api/core/event.h"
#include "base/async/signal.h"
#include "store/object_store.h"

namespace heliostat {

// Sends Kubernetes events in the background, one at a time. When they come faster than they go,
// routine ones are dropped: they are never worth delaying a pod for.
class EventRecorder {
 public:
  // `instance` names this process.
  EventRecorder(EventLoop& loop, ObjectStore& store, std::string instance);

  void Record(const Event& event);

 private:
  Task<> Send();

  EventLoop& loop_;
  ObjectStore& store_;
  std::string instance_;
  std::deque<std::string> unsent_;  // As JSON text, which is a fraction of the size.
  Signal recorded_;
  TaskGroup sender_;
};

}  // namespace heliostat
