#include "client/history_client.h"
#include "client/job_watch.h"
#include "client/jobs.h"

namespace heliostat {
namespace {

// Returns the job as it was in that attempt, or no object if history has no record of it.
Task<Object> JobAsOf(Target& target, const FoundObject& job, int64_t attempt) {
  const auto records = (co_await AttemptsOf(target, job)).value_or(std::vector<AttemptRecord>());
  const auto found = std::ranges::find(records, attempt, &AttemptRecord::number);
  co_return found == records.end() ? Object() : found->job;
}

// Returns whether history had any output. Unless history `is_needed`, its absence is no failure.
Async<bool> ReadRecordedLog(Target& target, AttemptId attempt, bool is_needed, OutputSink sink) {
  HistoryClient history(target);
  for (int64_t offset = 0;;) {
    const Result<std::string> piece = co_await history.ReadLog(attempt, offset);
    if (!piece && offset == 0 && !is_needed) co_return false;
    CO_TRY(piece);
    if (piece->empty() || !sink(*piece)) co_return offset > 0 || !piece->empty();
    offset += std::ssize(*piece);
  }
}

}  // namespace

Async<> ReadJobLog(Target& target, FoundObject found, std::optional<int64_t> asked, bool follow,
                   OutputSink sink) {
  const Object& job = found.object;
  const int64_t last = CurrentAttempt(job);
  CO_TRY_ASSIGN(const int64_t attempt, ChooseAttempt(job, asked));
  const JobState state = JobStatus::Read(job["status"]).state;
  const bool is_only_in_history = attempt < last || !found.exists();
  if (is_only_in_history || IsFinal(state) || (state == JobState::kSuspended && !follow)) {
    CO_TRY_ASSIGN(
        const bool was_kept,
        co_await ReadRecordedLog(target, {job.ns(), job.uid(), attempt}, is_only_in_history, sink));
    if (!was_kept && is_only_in_history)
      target.listener().Notice("attempt {} of job {} printed nothing, or its log is past retention",
                               attempt, job.name());
    if (was_kept || is_only_in_history) {
      ReportIncompleteLog(target, attempt == last ? job : co_await JobAsOf(target, found, attempt));
      co_return {};
    }
  }

  const auto output = DriverOutput::For(target, job, DriverOutput::Reader::kOther, sink);
  const auto is_done = [&](const JobStatus& status) {
    return !follow || (asked && status.state == JobState::kRetrying);
  };
  const JobWatch watch{.output = output.get(), .ends_with_reader = true, .until = is_done};
  CO_TRY_ASSIGN(const Object ended, co_await watch.Follow(target, job));
  if (!output->has_begun())
    target.listener().Notice("job {} has no output: {}", job.name(),
                             ended["status"]["message"].Text("it has not started"));
  co_return {};
}

}  // namespace heliostat
