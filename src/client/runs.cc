#include "client/runs.h"

#include "api/job/spec.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "base/async/signal.h"
#include "base/json/text.h"
#include "client/driver_output.h"
#include "client/history_client.h"

namespace heliostat {
namespace {

Object WithAnnotation(const Object& job, std::string_view key, std::string_view value) {
  Json annotated = job.json();
  At(annotated, {"metadata", "annotations", key}) = value;
  return Object(std::move(annotated));
}

}  // namespace

std::string RunIdOf(const Object& job) {
  const std::string number = job.Annotation(annotation::kRun);
  return number.empty() ? job.name() : Format("{}@{}", job.name(), number);
}

Async<FoundObject> FindRun(Target& target, std::string id) {
  const Key key{target.ns(), std::string(Cut(id, "@").before)};
  const std::string run(Cut(id, "@").after);
  const Result<Object> live = co_await target.store().Get(Kind::kRayJob, key);
  if (!FailedWith(live, Code::kNotFound)) CO_TRY(live);
  if (live && live->uid() == run) co_return FoundObject{Kind::kRayJob, *live};

  HistoryClient history(target);
  CO_TRY_ASSIGN(std::vector<AttemptRecord> recorded, co_await history.Attempts(key, run));
  if (recorded.empty()) {
    CO_TRY_ASSIGN(recorded, co_await history.Attempts(key, ""));
    co_return Fail(Code::kNotFound, "history has no run {}{}", id,
                   recorded.empty()
                       ? ""
                       : "; the latest run with that name is " + RunIdOf(recorded.back().job));
  }
  const Object job = recorded.back().job;
  if (!live || live->uid() != job.uid())
    co_return FoundObject{Kind::kRayJob, job, std::move(recorded)};
  co_return FoundObject{Kind::kRayJob,
                        WithAnnotation(*live, annotation::kRun, job.Annotation(annotation::kRun))};
}

Task<Objects> WithRunNumbers(Target& target, std::string ns, Objects jobs) {
  constexpr Duration kPatience = 3s;
  Strings uids;
  for (const Object& job : jobs) {
    if (job.Annotation(annotation::kRun).empty()) uids.push_back(job.uid());
  }
  HistoryClient history(target);
  const StringMap numbers =
      (co_await WithTimeout(target.loop(), kPatience,
                            history.RunNumbers(std::move(ns), std::move(uids))))
          .value_or(StringMap());
  for (Object& job : jobs) {
    if (numbers.contains(job.uid()))
      job = WithAnnotation(job, annotation::kRun, Lookup(numbers, job.uid()));
  }
  co_return jobs;
}

Object MarkedAsDeleted(const Object& job) {
  Json marked = job.json();
  At(marked, {"apiVersion"}) = InfoOf(Kind::kRayJob).api_version;
  At(marked, {"kind"}) = NameOf(Kind::kRayJob);
  At(marked, {"metadata", "annotations", annotation::kDeleted}) = "true";
  return Object(std::move(marked));
}

// The annotation has only the names. The values are those that the job gets.
JsonObject ParametersOf(const Object& job) {
  const Strings names = Words(job.Annotation(annotation::kParameters));
  if (names.empty()) return {};
  const Json env = ParseRuntimeEnv(job["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject());
  JsonObject parameters;
  for (const std::string& name : names)
    parameters[name] = JsonView(env)["env_vars"][name].ScalarText();
  return parameters;
}

JsonObject MetricsOf(const Object& job) {
  Json metrics = ParseJson(job.Annotation(annotation::kMetrics)).value_or(Json());
  return std::move(MakeObject(metrics));
}

RunTimes RunTimes::Of(const Object& job, Time now) {
  const JobStatus status = JobStatus::Read(job["status"]);
  if (status.state == JobState::kSuspended) return {};
  std::optional<Time> end = status.driver_end_time ? status.driver_end_time : status.end_time;
  if (!end && job.Annotation(annotation::kDeleted).empty()) end = now;
  // Ray's clock may differ from ours.
  const auto between = [](std::optional<Time> from, std::optional<Time> to) {
    return from && to ? std::optional(std::max(*to - *from, 0ms)) : std::nullopt;
  };
  const std::optional<Time> began = CurrentAttempt(job) == 1 ? job.created() : status.start_time;
  return {between(began, status.driver_start_time ? status.driver_start_time : end),
          between(status.driver_start_time, end)};
}

}  // namespace heliostat
