#include "notify/config.h"

#include <algorithm>

#include "notify/webhook.h"

namespace heliostat {
namespace {

bool IsEmptyOrHas(const Strings& list, std::string_view value) {
  return list.empty() || std::ranges::count(list, value) > 0;
}

Receiver ReadReceiver(const Field& entry, const Path& folder, bool allows_commands) {
  const std::string file = entry["webhookFile"].Text();
  Receiver receiver{.webhook = entry["webhook"].Text(),
                    .webhook_file = file.empty() ? Path() : folder / file,
                    .command = entry["command"].TextItems(),
                    .is_slack = entry["format"].Text() == "slack",
                    .events = entry["events"].TextItems(),
                    .namespaces = entry["namespaces"].TextItems()};
  const std::array is_given = {!receiver.webhook.empty(), !file.empty(), !receiver.command.empty()};
  if (std::ranges::count(is_given, true) != 1)
    entry.Report("needs exactly one of webhook, webhookFile and command");
  if (!allows_commands)
    entry["command"].Forbid("is for local mode; the operator can only call a webhook");
  if (const Result<WebhookUrl> address = WebhookUrl::Parse(receiver.webhook);
      !address && !receiver.webhook.empty())
    entry["webhook"].Check(address.error().message);
  if (Result<Selector> selector = Selector::Parse(entry["selector"].Text())) {
    receiver.selector = *std::move(selector);
  } else {
    entry["selector"].Check(selector.error().message);
  }
  return receiver;
}

}  // namespace

bool Receiver::Wants(const Notification& notification) const {
  return IsEmptyOrHas(events, notification.event) &&
         IsEmptyOrHas(namespaces, notification.regarding.ns()) &&
         selector.Matches(notification.regarding);
}

Schema NotificationConfig::ConfigSchema() {
  using S = Schema;
  const Strings events(notification::kEvents.begin(), notification::kEvents.end());
  const S receiver = S::Record({{"webhook", S::Text()},
                                {"webhookFile", S::Text()},
                                {"command", S::ListOf(S::Text())},
                                {"format", S::OneOf("json slack")},
                                {"events", S::ListOf(S::OneOf(Join(events, " ")))},
                                {"namespaces", S::ListOf(S::Text())},
                                {"selector", S::Text()}});
  return S::Record({{"delay", S::Any()}, {"receivers", S::ListOf(receiver)}});
}

NotificationConfig NotificationConfig::Read(const Field& settings, const Path& folder,
                                            bool allows_commands) {
  NotificationConfig config;
  const std::string written = settings["delay"].Text();
  if (const std::optional<Duration> delay = ParseDuration(written);
      delay && !ParseDouble(written)) {
    config.delay = *delay;
  } else if (settings["delay"].exists()) {
    settings["delay"].Report("must be a time with its unit, such as 2m");
  }
  for (const Field& entry : settings["receivers"].Children())
    config.receivers.push_back(ReadReceiver(entry, folder, allows_commands));
  return config;
}

}  // namespace heliostat
