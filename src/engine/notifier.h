#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "api/notification.h"
#include "base/async/event_loop.h"
#include "base/async/task_group.h"
#include "engine/evidence_poller.h"

namespace heliostat {

// Delivers the notifications that plans ask for, in the background, so that a slow receiver delays
// nothing. A delivery that has begun goes on even if its object is deleted.
class Notifier {
 public:
  // Ends once every receiver has the notification or has been given up on.
  using Deliver = std::function<Task<>(Notification)>;

  Notifier(EventLoop& loop, Deliver deliver, std::function<void(const ObjectId&)> on_delivered)
      : loop_(loop), deliver_(std::move(deliver)), on_delivered_(std::move(on_delivered)) {}

  // Replaces the object's earlier request, which is dropped if its delay has not passed.
  void Request(const ObjectId& object, std::optional<Notification> notification);

  // Returns the id of the object's request if that has been delivered, and otherwise "".
  std::string DeliveredId(const ObjectId& object) const;

  bool is_idle() const { return deliveries_.empty(); }

 private:
  struct Entry {
    Notification notification;
    Timer delay;
    bool is_delivered = false;
  };

  Task<> Send(ObjectId object);

  EventLoop& loop_;
  Deliver deliver_;
  std::function<void(const ObjectId&)> on_delivered_;
  std::map<ObjectId, Entry> entries_;
  TaskGroup deliveries_;
};

}  // namespace heliostat
