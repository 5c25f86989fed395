#include "plan/service/status.h"

#include "api/core/conditions.h"
#include "api/service/status.h"
#include "base/json/text.h"
#include "plan/job/submission.h"
#include "plan/service/explain.h"
#include "plan/service/traffic.h"

namespace heliostat {
namespace {

// Builds the next status of a RayService from its stored one.
class ServiceStatusWriter {
 public:
  explicit ServiceStatusWriter(ServiceContext& context)
      : context_(context),
        stored_(context.service["status"]),
        generation_(context.service.metadata()["generation"].Int()),
        status_(stored_.json()) {}

  JsonView stored(std::string_view type) const { return FindCondition(stored_, type); }

  void Set(std::string_view type, std::optional<bool> holds, std::string_view reason,
           std::string_view message = "") {
    // This is the API server's limit.
    constexpr size_t kConditionLimit = 32'768;
    // The initializing timeout counts from the condition's last transition.
    if (type == condition::kServiceReady && reason == reason::kInitializing &&
        stored(type)["reason"].Text() != reason)
      Remove(type);
    SetCondition(status_,
                 {type, holds, std::string(reason),
                  ToValidUtf8(message.substr(0, kConditionLimit / 2)), generation_},
                 context_.world.now);
  }

  void Remove(std::string_view type) { RemoveCondition(status_, type); }

  void Finish(int64_t endpoints) && {
    SetRecord("activeServiceStatus", context_.active);
    SetRecord("pendingServiceStatus", context_.pending);
    for (const char* field : {"numServeEndpoints", "serviceStatus"})
      MakeObject(status_).erase(field);
    if (endpoints > 0) At(status_, {"numServeEndpoints"}) = endpoints;
    if (ConditionHolds(status_, condition::kServiceReady))
      At(status_, {"serviceStatus"}) = "Running";
    if (generation_) At(status_, {"observedGeneration"}) = *generation_;
    if (status_ != stored_.json()) At(status_, {"lastUpdateTime"}) = FormatTime(context_.world.now);
    context_.plan.status = std::move(status_);
  }

 private:
  Json StatusAndMessage(const auto& subject, JsonView config) const {
    Json fields = JsonObject{{"status", subject.status}};
    if (!subject.message.empty())
      At(fields, {"message"}) = HideSecretsOf(config, context_.service, subject.message);
    return fields;
  }

  // The stored statuses stand until Ray has been asked again.
  Json ApplicationStatuses(const ServiceCluster& cluster) const {
    if (!cluster.report) {
      for (const char* field : {"activeServiceStatus", "pendingServiceStatus"}) {
        if (stored_[field]["rayClusterName"].Text() == cluster.name && context_.GoalFor(cluster))
          return stored_[field]["applicationStatuses"].json();
      }
      return nullptr;
    }
    Json statuses;
    const Json& config = cluster.report->asked.config;
    for (const ServeApplication& application : cluster.report->applications) {
      Json& own = At(statuses, {application.name}) = StatusAndMessage(application, config);
      for (const ServeDeployment& deployment : application.deployments)
        At(own, {"serveDeploymentStatuses", deployment.name}) =
            StatusAndMessage(deployment, config);
    }
    return statuses;
  }

  void SetRecord(std::string_view field, const ServiceCluster& cluster) {
    JsonObject& record = At(status_, {field}).emplace_object();
    if (!cluster) return;
    record["rayClusterName"] = cluster.name;
    if (cluster.object["status"].exists())
      record["rayClusterStatus"] = cluster.object["status"].json();
    if (Json statuses = ApplicationStatuses(cluster); !statuses.is_null())
      record["applicationStatuses"] = std::move(statuses);
    const ServiceCluster& pending = context_.pending;
    const bool is_between_steps =
        pending &&
        (pending.capacity < 100 || context_.active.capacity < 100 || pending.traffic % 100 != 0);
    if (!context_.spec.moves_in_steps() && !is_between_steps) return;
    record["targetCapacity"] = cluster.capacity;
    record["trafficRoutedPercent"] = cluster.traffic;
    if (cluster.last_move) record["lastTrafficMigratedTime"] = FormatTime(*cluster.last_move);
  }

  ServiceContext& context_;
  JsonView stored_;
  std::optional<int64_t> generation_;
  Json status_;
};

// Call this once the plan has its status.
void AnnotateRollout(ServiceContext& context, std::string_view rollout,
                     const std::optional<Diagnosis>& diagnosis, const Strings& notes = {}) {
  Plan& plan = context.plan;
  // Annotations are written before the status, and a client that sees a failure reads its cause
  // from the conditions. So a new failure is annotated only once those are stored.
  if (rollout == rollout::kFailed && RolloutOf(context.service) != rollout::kFailed &&
      JsonView(plan.status)["conditions"].json() != context.service["status"]["conditions"].json())
    rollout = rollout::kProgressing;
  plan.Annotate(context.service, annotation::kRollout, rollout);
  plan.Annotate(context.service, annotation::kDiagnosis,
                diagnosis ? WriteJson(diagnosis->ToJson()) : "");
  plan.Annotate(context.service, annotation::kMessage, Join(notes, "\n"));
}

// Whether Ray has yet to be asked about a cluster whose stored status still fits the spec. Without
// this, each start of the operator would mark every service as unready for a moment.
bool AwaitsFirstAnswer(const ServiceContext& context) {
  const Object& service = context.service;
  return context.active && !context.active.report && !context.pending &&
         PendingClusterOf(service).empty() && context.GoalFor(context.active) &&
         !context.active.endpoints().empty() && context.active.name == ActiveClusterOf(service) &&
         RolloutOf(service) != rollout::kProgressing;
}

ClusterProgress ExplainActive(ServiceContext& context) {
  if (AwaitsFirstAnswer(context) && !context.failed_upgrade) {
    return {FindCondition(context.service["status"], condition::kServiceReady)["message"].Text(),
            DiagnosisOf(context.service), RolloutOf(context.service) == rollout::kFailed};
  }
  ClusterProgress progress = Explain(context, context.active);
  if (progress.message.empty() && !context.pending)
    progress.message = context.awaited.empty() ? DescribeUnroutedTraffic(context) : context.awaited;
  return progress;
}

ClusterProgress ExplainUpgrade(ServiceContext& context) {
  const bool is_rolling_back = context.is_rolling_back() && context.problems.empty();
  const ServiceCluster& gaining = is_rolling_back ? context.active : context.pending;
  ClusterProgress progress = Explain(context, gaining);
  if (progress.message.empty()) progress.message = context.awaited;
  if (progress.message.empty())
    progress.message = Format("RayCluster {} has {}% of the capacity and {}% of the traffic",
                              gaining.name, gaining.capacity, gaining.traffic);
  return progress;
}

// A failed action holds up all that comes after it, so it is the first thing to tell.
void AddFailure(const World& world, std::string& message) {
  if (!world.failure || world.failure->error.code == Code::kConflict ||
      message.contains(world.failure->error.message))
    return;
  message = world.failure->error.message + (message.empty() ? "" : ". ") + message;
}

}  // namespace

void ApplyInitializingTimeout(ServiceContext& context) {
  const JsonView ready = FindCondition(context.service["status"], condition::kServiceReady);
  if (const std::optional<Duration> limit = context.spec.initializing_timeout;
      limit && context.problems.empty() && ready["reason"].Text() == reason::kInitializing &&
      CountEndpoints(context) == 0) {
    const Time deadline = ready["lastTransitionTime"].Timestamp().value_or(Time()) + *limit;
    context.has_timed_out = context.world.now >= deadline;
    if (!context.has_timed_out) context.plan.RequeueAt(deadline);
  }
  if (context.has_timed_out) context.active = context.pending = {};
}

bool SetServiceStatus(ServiceContext& context) {
  ServiceStatusWriter writer(context);
  const JsonView was_ready = writer.stored(condition::kServiceReady);
  const std::string was_reason = was_ready["reason"].Text();
  if (writer.stored(condition::kServiceSuspended).exists())
    writer.Set(condition::kServiceSuspended, false, "RayServiceResumed");

  if (context.has_timed_out) {
    std::string message = was_ready["message"].Text();
    if (was_reason != reason::kInitializingTimeout) {
      message = Format(
          "RayService failed to become ready within the configured timeout of {}. Suspend and "
          "resume it, or create it again. Its last state was: {}",
          FormatDuration(context.spec.initializing_timeout.value_or(0s)), message);
      context.plan.warnings.push_back({"RayServiceInitializingTimeout", message});
    }
    writer.Set(condition::kServiceReady, false, reason::kInitializingTimeout, message);
    writer.Set(condition::kUpgrading, false, reason::kInitializing);
    std::move(writer).Finish(0);
    AnnotateRollout(context, rollout::kFailed, DiagnosisOf(context.service));
    return false;
  }

  ClusterProgress serving;
  ClusterProgress upgrade;
  if (context.active) serving = ExplainActive(context);
  if (context.pending) (context.active ? upgrade : serving) = ExplainUpgrade(context);
  if (const auto& failed = context.failed_upgrade; failed && context.active) {
    upgrade = {Format("{}. To try again, edit the service, or remove its annotation {}",
                      failed->message, annotation::kFailedUpgrade),
               failed->diagnosis, true};
  }
  const int64_t endpoints = CountEndpoints(context);
  const bool is_complete = context.IsLatest(context.active) && !context.pending && endpoints > 0 &&
                           serving.message.empty();
  AddFailure(context.world, context.active && context.pending ? upgrade.message : serving.message);

  const bool is_first_start = !was_ready.exists() || was_reason == reason::kInitializing ||
                              was_reason.starts_with("Suspend") ||
                              (was_reason == "ValidationFailed" && !context.active);
  if (!context.problems.empty()) {
    serving = {Summarize(context.problems), std::nullopt, true};
    const bool is_metadata = context.problems.front().path.front() == "metadata";
    context.plan.warnings.push_back(
        {is_metadata ? "InvalidRayServiceMetadata" : "InvalidRayServiceSpec", serving.message});
    writer.Set(condition::kServiceReady, false, "ValidationFailed", serving.message);
  } else if (endpoints > 0) {
    writer.Set(condition::kServiceReady, true, "NonZeroServeEndpoints", serving.message);
  } else {
    writer.Set(condition::kServiceReady, false,
               is_first_start ? reason::kInitializing : "ZeroServeEndpoints", serving.message);
  }

  if (context.active) {
    writer.Set(condition::kUpgrading, static_cast<bool>(context.pending),
               context.pending ? "BothActivePendingClustersExist" : "NoPendingCluster",
               upgrade.message);
  } else if (is_first_start) {
    writer.Set(condition::kUpgrading, false, reason::kInitializing);
  } else {
    writer.Set(condition::kUpgrading, std::nullopt, "NoActiveCluster");
  }
  if (context.is_rolling_back() && context.problems.empty()) {
    writer.Set(condition::kRollingBack, true, "DesiredClusterSpecChanged");
  } else {
    writer.Remove(condition::kRollingBack);
  }

  const Strings notes = DescribeIneffectiveEdits(context);
  for (const std::string& note : notes) context.plan.warnings.push_back({"EditHasNoEffect", note});
  const ClusterProgress& latest =
      upgrade.message.empty() || !context.problems.empty() ? serving : upgrade;
  const std::string_view unfinished = latest.has_failed ? rollout::kFailed : rollout::kProgressing;
  std::move(writer).Finish(endpoints);
  AnnotateRollout(context, is_complete ? rollout::kComplete : unfinished,
                  latest.diagnosis ? latest.diagnosis : serving.diagnosis, notes);
  return is_complete;
}

void SetSuspendedStatus(ServiceContext& context, bool is_done) {
  ServiceStatusWriter writer(context);
  const std::string_view reason = is_done ? "SuspendComplete" : "SuspendInProgress";
  const bool has_begun = ConditionHolds(context.service["status"], condition::kServiceSuspending);
  std::string message = is_done ? "" : context.awaited;
  AddFailure(context.world, message);
  writer.Set(condition::kServiceSuspending, !is_done,
             is_done || has_begun ? reason : "SuspendRequested", message);
  if (is_done) writer.Set(condition::kServiceSuspended, true, reason);
  writer.Set(condition::kServiceReady, false, reason, message);
  for (const std::string_view type : {condition::kUpgrading, condition::kRollingBack})
    writer.Set(type, false, reason);
  std::move(writer).Finish(0);
  AnnotateRollout(context, "", std::nullopt);
  context.plan.Annotate(context.service, annotation::kFailedUpgrade, "");
}

}  // namespace heliostat
