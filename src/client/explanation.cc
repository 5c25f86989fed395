#include "client/explanation.h"

#include <algorithm>

#include "api/job/status.h"
#include "api/labels.h"
#include "base/format.h"
#include "client/driver_output.h"
#include "client/live_diagnosis.h"
#include "client/stacks.h"
#include "client/verdict.h"
#include "history/observation.h"

namespace heliostat {
namespace {

constexpr int64_t kBarWidth = 40;

struct Span {
  Stage stage;
  Time start;
  Duration length;
};

std::vector<Span> SpansOf(const AttemptRecord& attempt, Time end) {
  std::vector<Span> spans;
  for (const Milestone& milestone : attempt.timeline) {
    if (!spans.empty()) spans.back().length = milestone.at - spans.back().start;
    spans.push_back(
        {milestone.stage, milestone.at, std::max(attempt.end.value_or(end) - milestone.at, 0ms)});
  }
  return spans;
}

std::string VerdictOf(const AttemptRecord& attempt, bool job_exists) {
  const JobStatus status = JobStatus::Read(attempt.job["status"]);
  const std::string code = attempt.job.Annotation(annotation::kExitCode);
  switch (status.state) {
    case JobState::kComplete:
      return status.driver_status == driver::kSucceeded ? "succeeded" : "was stopped";
    case JobState::kRetrying:
    case JobState::kValidationFailed:
    case JobState::kFailed:
      return Format("failed{}{}", status.reason.empty() ? "" : Format(" ({})", status.reason),
                    code.empty() ? "" : " with exit code " + code);
    case JobState::kSuspending:
    case JobState::kSuspended: return attempt.end ? "was suspended" : "is suspended";
    default: break;
  }
  if (attempt.end || !job_exists) return "was deleted before it ended";
  return status.driver_status == "RUNNING" ? "is running" : "has not started its driver yet";
}

// Without a known cause, the status is all the evidence that there is.
Diagnosis FindingOf(const AttemptRecord& attempt) {
  if (attempt.diagnosis) return *attempt.diagnosis;
  const JobStatus status = JobStatus::Read(attempt.job["status"]);
  const bool is_well =
      status.driver_status == driver::kSucceeded ||
      (status.driver_status == "RUNNING" && !status.unreachable_since && !attempt.end);
  return {.evidence = is_well ? "" : std::string(Trim(status.message))};
}

std::string Indented(std::string_view text, std::string_view margin) {
  std::string indented;
  for (const std::string& line : Split(Trim(PlainText(text)), '\n'))
    indented += Format("{}{}\n", margin, line);
  return indented;
}

std::string Chart(const std::vector<Span>& spans) {
  if (spans.empty()) return "";
  const Time origin = spans.front().start;
  const int64_t total =
      std::max((spans.back().start + spans.back().length - origin).count(), int64_t{1});
  std::string chart;
  for (const Span& span : spans) {
    const int64_t left = std::min((span.start - origin).count() * kBarWidth / total, kBarWidth - 1);
    const int64_t right =
        std::max((span.start + span.length - origin).count() * kBarWidth / total, left + 1);
    const std::string length =
        span.length < 1min ? Format("{:.1f}s", static_cast<double>(span.length.count()) / 1000)
                           : FormatDuration(span.length);
    chart += Format("  {:<10} {:>7}  {}{}\n", NameOf(span.stage), length, std::string(left, ' '),
                    std::string(right - left, '#'));
  }
  return chart;
}

std::string DescribeDeath(const PodDeath& death) {
  const std::string what = death.exit_code ? Format("container {} of pod {} exited with code {}",
                                                    death.container, death.pod, *death.exit_code)
                                           : Format("pod {} ended", death.pod);
  return Format("  {}  {} ({})\n", FormatTime(death.at), what, death.reason);
}

// Builds from the live objects the record of an attempt that history lacks.
Async<AttemptRecord> ReconstructAttempt(Target& target, Object job) {
  const std::string cluster = job["status"]["rayClusterName"].Text();
  Result<Objects> pods = cluster.empty() ? Objects() : co_await target.PodsOf({job.ns(), cluster});
  if (!FailedWith(pods, Code::kDenied)) CO_TRY(pods);
  AttemptRecord record =
      Reconstruct(job, CurrentAttempt(job), pods.value_or(Objects()), target.loop().Now());
  co_return record;
}

Task<std::vector<ProcessStack>> ReadSomeStacks(Target& target, Object job) {
  if (job["status"]["jobStatus"].Text() != "RUNNING") co_return {};
  const Result<Object> cluster = co_await ClusterOf(target, Kind::kRayJob, job);
  if (!cluster) co_return {};
  const StackOptions options{job["status"]["jobId"].Text(), /*most_processes=*/32, 10s};
  co_return (co_await ReadStacks(target, *cluster, options)).value_or(std::vector<ProcessStack>());
}

// One look cannot tell an endless wait from a short one, such as a driver's while it connects.
Task<bool> AreStillBlocked(Target& target, Object job, std::vector<ProcessStack> before) {
  co_await target.loop().Sleep(1s);
  const std::vector<ProcessStack> after = co_await ReadSomeStacks(target, job);
  co_return std::ranges::all_of(before, [&](const ProcessStack& earlier) {
    return !earlier.is_blocked || std::ranges::any_of(after, [&](const ProcessStack& later) {
      return later.is_blocked && std::tie(later.pod, later.pid, later.position) ==
                                     std::tie(earlier.pod, earlier.pid, earlier.position);
    });
  });
}

// Adds what only a look at the live job shows. The operator looks less often, and reads no stacks.
Task<> LookInside(Target& target, Object job, Explanation& explanation) {
  const std::vector<ProcessStack> stacks = co_await ReadSomeStacks(target, job);
  explanation.positions = SummarizeStacks(stacks);
  std::optional<Diagnosis>& diagnosis = explanation.attempt.diagnosis;
  const auto is_working = [](const ProcessStack& stack) {
    return stack.what != kDriverProcess && !stack.position.empty() && !stack.is_blocked;
  };
  const bool is_in_doubt =
      diagnosis &&
      (diagnosis->cause == cause::kDeadlock || diagnosis->cause == cause::kInfeasible) &&
      std::ranges::any_of(stacks, is_working);
  if (!diagnosis || is_in_doubt) {
    diagnosis = (co_await DiagnoseLive(target, job, stacks)).value_or(diagnosis);
    if (diagnosis && diagnosis->cause == cause::kNoProgress &&
        !co_await AreStillBlocked(target, job, stacks)) {
      diagnosis.reset();
    }
  }
  if (!diagnosis)
    explanation.awaited = (co_await ListAwaitedLive(target, job)).value_or(explanation.awaited);
}

Task<bool> IsRecordedAsEnded(Target& target, const FoundObject& job, int64_t number) {
  const auto records = (co_await AttemptsOf(target, job)).value_or(std::vector<AttemptRecord>());
  const auto record = std::ranges::find(records, number, &AttemptRecord::number);
  co_return record != records.end() && record->end;
}

std::string DescribeUsage(const UsageReport& usage) {
  return Indented(FormatTable(usage.Rows()), "  ") + Indented(Join(usage.Notes(), "\n"), "  ");
}

}  // namespace

Json Explanation::ToJson() const {
  const JobStatus status = JobStatus::Read(attempt.job["status"]);
  Json json = FindingOf(attempt).ToJson();
  JsonObject& fields = MakeObject(json);
  fields.insert({{"name", attempt.job.name()},
                 {"namespace", attempt.job.ns()},
                 {"uid", attempt.job.uid()},
                 {"exists", job_exists},
                 {"attempt", attempt.number},
                 {"verdict", VerdictOf(attempt, job_exists)},
                 {"jobDeploymentStatus", NameOf(status.state)},
                 {"jobStatus", status.driver_status},
                 {"reason", status.reason},
                 {"message", status.message}});
  fields["exitCode"] = IsFinal(status.state) ? Json(ExitCodeFor(attempt.job)) : Json();
  JsonArray& timeline = fields["timeline"].emplace_array();
  for (const Span& span : SpansOf(attempt, job_exists ? now : Time())) {
    timeline.push_back(JsonObject{{"stage", NameOf(span.stage)},
                                  {"start", FormatTime(span.start)},
                                  {"seconds", static_cast<double>(span.length.count()) / 1000}});
  }
  JsonArray& deaths = fields["deaths"].emplace_array();
  for (const PodDeath& death : attempt.deaths) deaths.push_back(death.ToJson());
  JsonArray& waits = fields["waitingFor"].emplace_array();
  for (const Awaited& one : awaited)
    waits.push_back(JsonObject{{"summary", one.summary}, {"lines", one.lines}});
  fields["positions"] = heliostat::ToJson(positions);
  fields["usage"] = usage ? usage->ToJson() : Json();
  JsonArray& rest = fields["otherAttempts"].emplace_array();
  for (const AttemptRecord& other : others)
    rest.push_back(JsonObject{{"attempt", other.number},
                              {"verdict", VerdictOf(other, job_exists)},
                              {"cause", FindingOf(other).cause}});
  return json;
}

std::string Explanation::ToText() const {
  const std::string which =
      others.empty() && attempt.number == 1 ? "Job" : Format("Attempt {} of job", attempt.number);
  std::string text =
      Format("{} {} {}.\n", which, attempt.job.name(), VerdictOf(attempt, job_exists));
  const auto add = [&](std::string_view heading, const std::string& lines) {
    if (!lines.empty()) text += Format("\n{}\n{}", heading, lines);
  };
  const Diagnosis finding = FindingOf(attempt);
  add(Format("Cause ({})", finding.cause), Indented(finding.summary, "  "));
  add("Evidence", Indented(finding.evidence, "  | "));
  add("Remedy", Indented(finding.remedy, "  "));
  std::string waits;
  for (const Awaited& one : awaited)
    waits += Indented(one.summary, "  ") + Indented(one.lines, "  | ");
  add("Waiting for", waits);
  add("Where it is now", Indented(Join(positions, "\n"), "  "));

  std::string deaths;
  for (const PodDeath& death : attempt.deaths) deaths += DescribeDeath(death);
  if (!attempt.deaths.empty() && !finding.evidence.contains(attempt.deaths.back().last_lines))
    deaths += Indented(attempt.deaths.back().last_lines, "  | ");
  add("Deaths", deaths);
  if (usage)
    add(usage->is_shared ? "Usage of one pod, including other jobs" : "Usage of one pod",
        DescribeUsage(*usage));
  add("Timeline", Chart(SpansOf(attempt, job_exists ? now : Time())));

  std::string rest;
  for (const AttemptRecord& other : others) {
    rest += Format("  {}  {}{}\n", other.number, VerdictOf(other, job_exists),
                   other.diagnosis ? ": " + other.diagnosis->summary : "");
  }
  add("Other attempts", rest);
  return EscapeControls(text);
}

Async<Explanation> ExplainJob(Target& target, FoundObject found, std::optional<int64_t> asked,
                              bool looks_inside) {
  const Object& job = found.object;
  const int64_t number = asked.value_or(CurrentAttempt(job));
  const bool is_current = found.exists() && number == CurrentAttempt(job);
  Result<std::vector<AttemptRecord>> recorded = co_await AttemptsOf(target, found);
  if (!is_current) CO_TRY(recorded);
  const bool has_history = recorded.has_value();
  if (!has_history)
    target.listener().Notice("cannot read history, so only the live objects are used: {}",
                             recorded.error().message);

  Explanation explanation{.others = std::move(recorded).value_or(std::vector<AttemptRecord>()),
                          .job_exists = found.exists(),
                          .now = target.loop().Now()};
  if (const auto record = std::ranges::find(explanation.others, number, &AttemptRecord::number);
      record != explanation.others.end()) {
    explanation.attempt = std::move(*record);
    explanation.others.erase(record);
    explanation.usage =
        (co_await ReadUsageReport(target, explanation.attempt.job, number)).value_or(std::nullopt);
  } else if (is_current) {
    CO_TRY_ASSIGN(explanation.attempt, co_await ReconstructAttempt(target, job));
    if (explanation.attempt.end) {
      CO_TRY_ASSIGN(explanation.attempt.diagnosis, co_await DiagnoseLive(target, job));
    }
  } else {
    co_return Fail(Code::kNotFound, "history has no attempt {} of job {}", number, job.name());
  }
  if (!looks_inside || !is_current || explanation.attempt.end) co_return explanation;
  co_await LookInside(target, job, explanation);
  // If the attempt has ended meanwhile, the look may have seen a cluster that was half deleted.
  if (has_history && co_await IsRecordedAsEnded(target, found, number))
    co_return co_await ExplainJob(target, found, number, /*looks_inside=*/false);
  co_return explanation;
}

}  // namespace heliostat
