#include "notify/message.h"

#include "api/labels.h"
#include "base/exit_codes.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

Json MetricsIn(const Object& job) {
  return ParseJson(job.Annotation(annotation::kMetrics)).value_or(JsonObject());
}

}  // namespace

std::string TextOf(const Notification& notification) {
  const Diagnosis& diagnosis = notification.diagnosis;
  Strings lines = {notification.title + "."};
  if (!diagnosis.summary.empty()) lines.push_back("Cause: " + diagnosis.summary);
  if (!diagnosis.remedy.empty()) lines.push_back("Remedy: " + diagnosis.remedy);
  Strings numbers;
  const Json metrics = MetricsIn(notification.regarding);
  for (const auto& [name, value] : JsonView(metrics).Fields())
    numbers.push_back(Format("{}={}", name, value.exists() ? value.ScalarText() : "nan"));
  if (!numbers.empty()) lines.push_back("Metrics: " + Join(numbers, " "));
  return EscapeControls(Join(lines, "\n"));
}

Json PlainJsonOf(const Notification& notification) {
  const Object& object = notification.regarding;
  const std::optional<int64_t> exit_code = ParseInt(object.Annotation(annotation::kExitCode));
  return JsonObject{{"id", notification.id},
                    {"event", notification.event},
                    {"kind", NameOf(notification.kind)},
                    {"namespace", object.ns()},
                    {"name", object.name()},
                    {"uid", object.uid()},
                    {"labels", ToJson(object.metadata()["labels"].TextFields())},
                    {"text", TextOf(notification)},
                    {"cause", notification.diagnosis.cause},
                    {"summary", notification.diagnosis.summary},
                    {"remedy", notification.diagnosis.remedy},
                    {"exitCode", exit_code ? Json(ExitCodeOfDriver(exit_code)) : Json()},
                    {"metrics", MetricsIn(object)}};
}

Json SlackJsonOf(const Notification& notification) {
  std::string text;
  for (const char c : TextOf(notification)) {
    switch (c) {
      case '&': text += "&amp;"; break;
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      default: text += c;
    }
  }
  return JsonObject{{"text", text}, {"unfurl_links", false}};
}

}  // namespace heliostat
