#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/async/signal.h"
#include "engine/cache.h"
#include "engine/poll_rate.h"
#include "history/log_copier.h"
#include "plan/plan.h"
#include "store/backend.h"

namespace heliostat {

// All our talk with Ray about one driver, in the background, so that a slow dashboard delays
// nothing else. Requests go one at a time: a report is never older than the last submission.
class DriverWatcher {
 public:
  // `archive` may be null. `on_news` is called when the report or the failure changes.
  DriverWatcher(EventLoop& loop, Backend& backend, const Cache& cache, ArchiveThread* archive,
                PollRate& poll_rate, const Object& job, DriverAddress address,
                std::function<void()> on_news);

  const DriverAddress& address() const { return address_; }
  const DriverReport& report() const { return report_; }
  // Why the last submission failed, if it did.
  const std::optional<ActionFailure>& failure() const { return failure_; }

  // To the Ray that the report names, and to no other.
  void Submit(Json request);
  void Stop();
  // Perhaps by another leader. That Ray did not know the job before now then means nothing.
  void NoteDriverWasSeen();

 private:
  Task<> Run();
  Task<> PollToTheEnd();
  Async<> Authenticate();
  Async<> SendSubmission();
  Async<> DeliverCode();
  Async<DriverReport> Ask();
  Async<bool> ResubmitIfNeverScheduled(const RayJobInfo& job);
  void FollowLog(const RayJobInfo& job);
  void SetLogFailure(const Result<>& outcome);
  Task<> FinishCopying();
  void Publish(DriverReport report);

  EventLoop& loop_;
  Backend& backend_;
  const Cache& cache_;
  ArchiveThread* archive_;
  PollRate& poll_rate_;
  Key job_;
  Key cluster_;
  AttemptId attempt_;
  DriverAddress address_;
  std::function<void()> on_news_;
  std::unique_ptr<Http> dashboard_;
  std::optional<JobsClient> client_;
  std::optional<LogCopier> log_;
  bool authenticated_ = false;

  DriverReport report_;
  std::optional<ActionFailure> failure_;
  Json submission_;  // Null unless one is waiting or under way.
  std::string submission_session_;
  Json accepted_submission_;  // Kept until the driver has started.
  int resubmissions_ = 0;
  std::optional<Time> seen_by_;
  bool stop_delivered_ = false;
  Signal work_;
  TaskGroup task_;
};

}  // namespace heliostat
