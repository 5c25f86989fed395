#pragma once

#include <memory>
#include <vector>

#include "base/async/semaphore.h"
#include "net/io_loop.h"
#include "notify/config.h"

namespace heliostat {

// Sends notifications to their receivers. A receiver that is down delays no other.
class NotificationSender {
 public:
  // A webhook that is down is tried again for this long.
  static constexpr Duration kRetryTime = 1h;

  explicit NotificationSender(IoLoop& loop) : loop_(loop) {}

  // Deliveries that have begun keep their receivers.
  void Configure(const NotificationConfig& config);

  // Ends once each receiver that wants the notification has it, or has been given up on with a
  // warning in the log.
  Task<> Deliver(Notification notification);

 private:
  struct Channel {
    Receiver receiver;
    Semaphore turns;  // Limits the requests or commands that are under way at once.
  };

  Task<> DeliverTo(Channel& channel, const Notification& notification);
  Async<> CallWebhook(const Receiver& receiver, const Notification& notification);
  Async<> CallCommand(const Receiver& receiver, const Notification& notification);

  IoLoop& loop_;
  std::vector<std::shared_ptr<Channel>> channels_;
};

}  // namespace heliostat
