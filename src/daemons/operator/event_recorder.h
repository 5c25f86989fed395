#pragma once

#include <deque>
#include <string>

#include "api/core/event.h"
#include "base/async/signal.h"
#include "store/object_store.h"

namespace heliostat {

// Sends Kubernetes events in the background, one at a time, so that they never delay a pod. If the
// queue grows long, Normal events are dropped before Warnings are.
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
  std::deque<std::string> unsent_;  // Holds JSON text, which is far smaller than objects.
  Signal recorded_;
  TaskGroup sender_;
};

}  // namespace heliostat
