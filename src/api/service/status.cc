#include "api/service/status.h"

#include "api/core/conditions.h"
#include "api/labels.h"
#include "base/json/text.h"

namespace heliostat {

std::string ActiveClusterOf(const Object& service) {
  return service["status"]["activeServiceStatus"]["rayClusterName"].Text();
}

std::string PendingClusterOf(const Object& service) {
  return service["status"]["pendingServiceStatus"]["rayClusterName"].Text();
}

std::string RolloutOf(const Object& service) {
  const JsonView status = service["status"];
  const std::string stored = service.Annotation(annotation::kRollout);
  // The annotation is written a moment before the status.
  const bool is_current =
      status["observedGeneration"].Int() == service.metadata()["generation"].Int() &&
      (stored == rollout::kFailed ||
       (stored == rollout::kComplete && ConditionHolds(status, condition::kServiceReady) &&
        PendingClusterOf(service).empty()));
  return is_current ? stored : std::string(rollout::kProgressing);
}

std::string ServiceStateOf(const Object& service) {
  const JsonView status = service["status"];
  if (service.is_deleting()) return "Terminating";
  for (const std::string_view type :
       {condition::kServiceSuspending, condition::kServiceSuspended}) {
    if (ConditionHolds(status, type)) return std::string(type);
  }
  const std::string rollout = RolloutOf(service);
  if (!ConditionHolds(status, condition::kServiceReady)) {
    if (rollout == rollout::kFailed) return "Failed";
    return ActiveClusterOf(service).empty() ? "Initializing" : "Unavailable";
  }
  if (ConditionHolds(status, condition::kRollingBack)) return "RollingBack";
  if (rollout == rollout::kFailed) return "UpdateFailed";
  if (ConditionHolds(status, condition::kUpgrading)) return "Upgrading";
  return rollout == rollout::kComplete ? "Running" : "Progressing";
}

std::string ServiceMessageOf(const Object& service) {
  Strings messages;
  for (const std::string_view type : {condition::kServiceReady, condition::kUpgrading}) {
    std::string message = FindCondition(service["status"], type)["message"].Text();
    if (!message.empty() && std::ranges::count(messages, message) == 0)
      messages.push_back(std::move(message));
  }
  return Join(messages, "\n");
}

std::optional<Diagnosis> DiagnosisOf(const Object& service) {
  return Diagnosis::FromJson(
      ParseJson(service.Annotation(annotation::kDiagnosis)).value_or(Json()));
}

}  // namespace heliostat
