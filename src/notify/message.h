#pragma once

#include <string>

#include "api/notification.h"
#include "base/json/json.h"

namespace heliostat {

// The forms of a notification, which docs/guides/get-notified.md shows.

// Returns the title, the cause and the remedy, each on its own line.
std::string TextOf(const Notification& notification);

Json PlainJsonOf(const Notification& notification);

// Returns the body for an incoming webhook of Slack, in which no text can become a mention or a
// link.
Json SlackJsonOf(const Notification& notification);

}  // namespace heliostat
