#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/core/selector.h"
#include "api/field.h"
#include "api/notification.h"
#include "api/schema.h"
#include "base/os/files.h"

namespace heliostat {

// Where notifications go. Exactly one of `webhook`, `webhook_file` and `command` is set.
struct Receiver {
  bool Wants(const Notification& notification) const;

  std::string webhook;
  Path webhook_file;  // Holds the webhook's URL, which is often a secret.
  Strings command;
  bool is_slack = false;
  Strings events;      // Is empty for all events.
  Strings namespaces;  // Is empty for all namespaces.
  Selector selector;
};

// The key `notifications` of both config files, which docs/guides/get-notified.md describes.
struct NotificationConfig {
  static Schema ConfigSchema();
  // A relative path starts at `folder`. Only local mode `allows_commands`.
  static NotificationConfig Read(const Field& settings, const Path& folder, bool allows_commands);

  // Returns the value for Settings::notification_delay.
  std::optional<Duration> DelayIfOn() const {
    return receivers.empty() ? std::nullopt : std::optional(delay);
  }

  Duration delay = 2min;
  std::vector<Receiver> receivers;
};

}  // namespace heliostat
