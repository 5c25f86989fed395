#include "client/job_log.h"

#include "client/history_client.h"
#include "client/job_watch.h"
#include "store/worker_logs.h"

namespace heliostat {
namespace {

// Returns the job as it was in that attempt, or no object if history has no record of it.
Task<Object> JobAsOf(Target& target, const FoundObject& job, int64_t attempt) {
  const auto records = (co_await AttemptsOf(target, job)).value_or(std::vector<AttemptRecord>());
  const auto found = std::ranges::find(records, attempt, &AttemptRecord::number);
  co_return found == records.end() ? Object() : found->job;
}

// Returns whether history had any output. Unless history `is_needed`, its absence is no failure.
Async<bool> ReadRecordedLog(Target& target, AttemptId attempt, int64_t from, bool is_needed,
                            OutputSink sink) {
  HistoryClient history(target);
  for (int64_t offset = from;;) {
    const Result<std::string> piece = co_await history.ReadLog(attempt, offset);
    if (!piece && offset == from && !is_needed) co_return false;
    CO_TRY(piece);
    if (piece->empty() || !sink(*piece)) co_return offset > 0 || !piece->empty();
    offset += std::ssize(*piece);
  }
}

Async<> ReadLogFrom(Target& target, FoundObject found, JobLogOptions options, int64_t offset,
                    OutputSink sink) {
  const std::optional<int64_t> asked = options.attempt;
  const bool follow = options.follow;
  const Object& job = found.object;
  const int64_t last = CurrentAttempt(job);
  CO_TRY_ASSIGN(const int64_t attempt, ChooseAttempt(job, asked));
  const JobState state = JobStatus::Read(job["status"]).state;
  const bool is_only_in_history = attempt < last || !found.exists();
  if (is_only_in_history || IsFinal(state) || (state == JobState::kSuspended && !follow)) {
    CO_TRY_ASSIGN(const bool was_kept,
                  co_await ReadRecordedLog(target, {job.ns(), job.uid(), attempt}, offset,
                                           is_only_in_history, sink));
    if (!was_kept && is_only_in_history)
      target.listener().Notice(
          "attempt {} of job {} printed nothing, or its log has expired from history", attempt,
          job.name());
    if (was_kept || is_only_in_history) {
      ReportIncompleteLog(target, attempt == last ? job : co_await JobAsOf(target, found, attempt));
      co_return {};
    }
  }

  const auto output = DriverOutput::For(target, job, DriverOutput::Reader::kOther, sink, offset);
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

// Returns the last `count` lines. A line feed at the end begins no line.
std::string_view TailOf(std::string_view text, int64_t count) {
  size_t start = text.size();
  for (; count > 0 && start > 0; --count) start = start < 2 ? 0 : text.rfind('\n', start - 2) + 1;
  return text.substr(start);
}

Async<std::string> ReadLiveWorkerLogs(Target& target, Object job) {
  CO_TRY_ASSIGN(const Object cluster, co_await ClusterOf(target, Kind::kRayJob, job));
  CO_TRY_ASSIGN(const std::unique_ptr<RayConnection> ray, co_await ConnectToRay(target, cluster));
  CO_TRY_ASSIGN(Objects pods, co_await target.PodsOf(cluster.key()));
  CO_TRY_ASSIGN(const std::optional<RayJobInfo> info,
                co_await ray->client.Find(job["status"]["jobId"].Text()));
  co_return co_await ReadWorkerLogs(target.loop(), ray->client, info.value_or(RayJobInfo()),
                                    std::move(pods));
}

Async<std::string> ReadRecordedWorkerLogs(Target& target, AttemptId attempt) {
  HistoryClient history(target);
  for (std::string text;;) {
    CO_TRY_ASSIGN(const std::string piece,
                  co_await history.ReadWorkerLogs(attempt, std::ssize(text)));
    if (piece.empty()) co_return text;
    text += piece;
  }
}

// Shortens each file in the text that CollectWorkerLogs returns.
std::string TailOfEachFile(std::string_view text, int64_t lines) {
  std::string shortened;
  while (!text.empty()) {
    const size_t next = text.find("\n\n==> ");
    const Halves file =
        Cut(text.substr(0, next == std::string::npos ? text.size() - 1 : next + 1), "\n");
    shortened += Format("{}\n{}\n", file.before, TailOf(file.after, lines));
    text = next == std::string::npos ? "" : text.substr(next + 2);
  }
  return shortened;
}

}  // namespace

Async<> ReadJobLog(Target& target, FoundObject found, JobLogOptions options, OutputSink sink) {
  if (!options.tail) co_return co_await ReadLogFrom(target, found, options, 0, sink);
  const Object& job = found.object;
  CO_TRY_ASSIGN(const int64_t attempt, ChooseAttempt(job, options.attempt));
  // History's copy may be behind or missing, so it only tells how much can be skipped.
  HistoryClient history(target);
  int64_t offset =
      (co_await history.FindLogTail({job.ns(), job.uid(), attempt}, *options.tail)).value_or(0);
  std::string tail;
  size_t size_when_cut = 0;
  const auto keep = [&](std::string_view bytes) {
    offset += std::ssize(bytes);
    tail += bytes;
    if (tail.size() > 2 * size_when_cut)
      size_when_cut = (tail = TailOf(tail, *options.tail)).size();
    return true;
  };
  CO_TRY(co_await ReadLogFrom(target, found, {.attempt = attempt}, offset, keep));
  const bool may_grow = found.exists() && attempt == CurrentAttempt(job) &&
                        !IsFinal(JobStatus::StateOf(job["status"]));
  if (!sink(TailOf(tail, *options.tail)) || !options.follow || !may_grow) co_return {};
  co_return co_await ReadLogFrom(target, found, options, offset, sink);
}

Async<> ReadJobWorkerLogs(Target& target, FoundObject found, JobLogOptions options,
                          OutputSink sink) {
  const Object& job = found.object;
  CO_TRY_ASSIGN(const int64_t attempt, ChooseAttempt(job, options.attempt));
  const JobStatus status = JobStatus::Read(job["status"]);
  Result<std::string> text =
      co_await ReadRecordedWorkerLogs(target, {job.ns(), job.uid(), attempt});
  if (text.value_or("").empty() && found.exists() && attempt == CurrentAttempt(job) &&
      !status.driver_status.empty()) {
    Result<std::string> live = co_await ReadLiveWorkerLogs(target, job);
    if (live || status.state == JobState::kRunning) text = std::move(live);
  }
  CO_TRY(text);
  if (text->empty())
    target.listener().Notice(
        "the workers of job {} printed nothing, or Ray could not return their logs in time",
        job.name());
  sink(options.tail ? TailOfEachFile(*text, *options.tail) : *text);
  co_return {};
}

}  // namespace heliostat
