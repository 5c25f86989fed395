#include "engine/notifier.h"

#include <utility>

namespace heliostat {

void Notifier::Request(const ObjectId& object, std::optional<Notification> notification) {
  if (!notification || !deliver_) {
    entries_.erase(object);
    return;
  }
  Entry& entry = entries_[object];
  const bool is_new = entry.notification.id != notification->id;
  entry.notification = *std::move(notification);
  if (!is_new) return;
  entry.is_delivered = false;
  entry.delay = {};
  if (entry.notification.delay > 0s) {
    entry.delay =
        loop_.After(entry.notification.delay, [this, object] { deliveries_.Spawn(Send(object)); });
  } else {
    deliveries_.Spawn(Send(object));
  }
}

std::string Notifier::DeliveredId(const ObjectId& object) const {
  const auto found = entries_.find(object);
  return found != entries_.end() && found->second.is_delivered ? found->second.notification.id : "";
}

Task<> Notifier::Send(ObjectId object) {
  const Notification notification = entries_.at(object).notification;
  co_await deliver_(notification);
  const auto found = entries_.find(object);
  if (found == entries_.end() || found->second.notification.id != notification.id) co_return;
  found->second.is_delivered = true;
  on_delivered_(object);
}

}  // namespace heliostat
