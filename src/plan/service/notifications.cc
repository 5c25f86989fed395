#include "plan/service/notifications.h"

#include "api/core/conditions.h"
#include "api/labels.h"
#include "api/service/status.h"

namespace heliostat {

void NotifyOfOutage(const World& world, const Settings& settings, Plan& plan) {
  if (!settings.notification_delay) return;
  const Object& service = world.self;
  const JsonView status = service["status"];
  if (service["spec"]["suspend"].IsTrue() ||
      ConditionHolds(status, condition::kServiceSuspending)) {
    plan.Annotate(service, annotation::kNotified, "");
    return;
  }

  const auto about = [&](std::string_view event, std::string_view outcome) {
    const std::string since =
        FindCondition(status, condition::kServiceReady)["lastTransitionTime"].Text();
    return Notification{
        .id = Format("{}/{}/{}", service.uid(), event, since),
        .event = event,
        .kind = Kind::kRayService,
        .regarding = service,
        .title = Format("Service {} in namespace {} {}", service.name(), service.ns(), outcome)};
  };
  const std::string last = service.Annotation(annotation::kNotified);
  const bool has_served = last.starts_with(service.uid());
  const bool was_down = has_served && last.contains(notification::kServiceDown);

  if (ConditionHolds(status, condition::kServiceReady)) {
    if (!has_served) plan.Annotate(service, annotation::kNotified, service.uid());
    if (was_down) plan.Notify(world, about(notification::kServiceRecovered, "serves again"));
  } else if (has_served) {
    Notification outage = about(notification::kServiceDown, "has stopped serving");
    outage.diagnosis = DiagnosisOf(service).value_or(
        Diagnosis{.summary = std::string(Cut(ServiceMessageOf(service), "\n").before),
                  .remedy = Format("`heliostat why service/{}` says more", service.name())});
    outage.diagnosis.evidence.clear();
    outage.delay = *settings.notification_delay;
    plan.Notify(world, std::move(outage));
  }
}

}  // namespace heliostat
