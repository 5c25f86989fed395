#include "notify/sender.h"

#include "base/async/signal.h"
#include "base/async/task_group.h"
#include "base/json/text.h"
#include "base/log.h"
#include "net/command_output.h"
#include "notify/message.h"
#include "notify/webhook.h"

namespace heliostat {

void NotificationSender::Configure(const NotificationConfig& config) {
  constexpr size_t kMostAtOnce = 4;
  channels_.clear();
  for (const Receiver& receiver : config.receivers)
    channels_.push_back(std::make_shared<Channel>(receiver, Semaphore(loop_, kMostAtOnce)));
}

Task<> NotificationSender::Deliver(Notification notification) {
  Signal finished(loop_);
  const auto deliver = [&](std::shared_ptr<Channel> channel) -> Task<> {
    co_await DeliverTo(*channel, notification);
    finished.Notify();
  };
  TaskGroup deliveries;
  for (const std::shared_ptr<Channel>& channel : channels_) {
    if (channel->receiver.Wants(notification)) deliveries.Spawn(deliver(channel));
  }
  while (!deliveries.empty()) co_await finished.Wait();
}

Task<> NotificationSender::DeliverTo(Channel& channel, const Notification& notification) {
  const Receiver& receiver = channel.receiver;
  const Duration give_up = loop_.Uptime() + kRetryTime;
  for (int64_t failures = 1;; ++failures) {
    const Result<> sent = co_await WithTimeout(
        loop_, give_up - loop_.Uptime(),
        channel.turns.Run(receiver.command.empty() ? CallWebhook(receiver, notification)
                                                   : CallCommand(receiver, notification)));
    if (sent) co_return;
    const Duration pause = Backoff(failures, 1s, 1min);
    const bool retries = FailedWith(sent, Code::kUnavailable) && loop_.Uptime() + pause < give_up;
    if (failures == 1 || !retries) {
      LogWarning("cannot send {} about {}/{}, {}: {}", notification.event,
                 notification.regarding.ns(), notification.regarding.name(),
                 retries ? "and will try again" : "and gave up", sent.error().message);
    }
    if (!retries) co_return;
    co_await loop_.Sleep(pause);
  }
}

// The file is read each time, since Kubernetes updates a mounted Secret in place.
Async<> NotificationSender::CallWebhook(const Receiver& receiver,
                                        const Notification& notification) {
  constexpr size_t kLongestUrl = 8192;
  const Result<std::string> text =
      receiver.webhook.empty() ? ReadFile(receiver.webhook_file, kLongestUrl) : receiver.webhook;
  if (!text) co_return Fail(Code::kUnavailable, "{}", text.error().message);
  CO_TRY_ASSIGN(const WebhookUrl url,
                Within(receiver.webhook_file.native(), WebhookUrl::Parse(*text)));
  co_return co_await url.Post(
      loop_, receiver.is_slack ? SlackJsonOf(notification) : PlainJsonOf(notification));
}

// A command is run only once, since it may have had its effect before it failed.
Async<> NotificationSender::CallCommand(const Receiver& receiver,
                                        const Notification& notification) {
  constexpr Duration kTimeLimit = 1min;
  StringMap environment = CurrentEnvironment();
  environment["HELIOSTAT_NOTIFICATION"] = WriteJson(PlainJsonOf(notification));
  // The local service does not reap its children, so a shell reports the exit code.
  Command command{.argv = {"/bin/sh", "-c", "\"$@\" >/dev/null; echo $?", "sh"},
                  .environment = std::move(environment)};
  command.argv.insert(command.argv.end(), receiver.command.begin(), receiver.command.end());
  command.argv.push_back(TextOf(notification));
  const Result<CommandOutput> output =
      co_await WithTimeout(loop_, kTimeLimit, RunCommand(loop_, std::move(command)));
  if (!output)
    co_return Fail(Code::kInvalid, "{}: {}", receiver.command.front(), output.error().message);
  if (Trim(output->out) == "0") co_return {};
  co_return Fail(Code::kInvalid, "{} exited with code {}: {}", receiver.command.front(),
                 Trim(output->out), LastLines(Trim(output->err), 1));
}

}  // namespace heliostat
