#include "client/job_watch.h"

#include <deque>

#include "base/async/signal.h"
#include "store/informer.h"

namespace heliostat {
namespace {

// A shorter outage of the target is not reported.
constexpr Duration kOutageGrace = 5s;

// Queues each state of one job, in order. An empty Object stands for the job's deletion.
class JobStates {
 public:
  JobStates(Target& target, const Object& job)
      : loop_(target.loop()),
        listener_(target.listener()),
        job_(job),
        arrived_(loop_),
        informer_(loop_, target.store(),
                  {.kind = Kind::kRayJob, .ns = job.ns(), .name = job.name()},
                  {.on_change = [this](const Object&, const Object& after) { Add(after); },
                   .on_sync = [this](const Result<>& outcome) { OnSync(outcome); }}) {}

  // Returns nothing if the job does not change within `limit`.
  Task<std::optional<Object>> Next(Duration limit) {
    if (states_.empty() && !failure_) co_await arrived_.Wait(limit);
    if (states_.empty()) co_return std::nullopt;
    const Object next = states_.front();
    states_.pop_front();
    co_return next;
  }

  // Set when trying again cannot help.
  const std::optional<Error>& failure() const { return failure_; }

 private:
  void Add(const Object& state) {
    outage_began_.reset();
    states_.push_back(state.uid() == job_.uid() ? state : Object());
    arrived_.Notify();
  }

  void OnSync(const Result<>& outcome) {
    if (outcome) {
      if (!informer_.Find(job_.key())) Add({});
    } else if (!FailedWith(outcome, Code::kUnavailable)) {
      failure_ = outcome.error();
      arrived_.Notify();
    } else if (loop_.Now() - last_failure_ > kOutageGrace || !outage_began_) {
      outage_began_ = loop_.Now();
      said_outage_ = false;
    } else if (loop_.Now() - *outage_began_ > kOutageGrace && !std::exchange(said_outage_, true)) {
      listener_.Notice("lost contact with job {}, which continues; retrying: {}", job_.name(),
                       outcome.error().message);
    }
    if (!outcome) last_failure_ = loop_.Now();
  }

  EventLoop& loop_;
  const Listener& listener_;
  Object job_;
  std::deque<Object> states_;
  std::optional<Error> failure_;
  std::optional<Time> outage_began_;
  Time last_failure_;
  bool said_outage_ = false;
  Signal arrived_;
  Informer informer_;
};

}  // namespace

Async<Object> JobWatch::Follow(Target& target, Object job) const {
  EventLoop& loop = target.loop();
  JobStates states(target, job);

  for (bool is_gone = false;;) {
    const JobStatus status = JobStatus::Read(job["status"]);
    const bool is_over = is_gone || IsFinal(status.state) || (until && until(status));
    const Result<> printed =
        output != nullptr ? co_await output->CatchUp(job, is_over) : Result<>();
    if (!FailedWith(printed, Code::kUnavailable)) CO_TRY(printed);
    if (printed && (is_over || (ends_with_reader && !output->has_reader()))) co_return job;
    target.ReportFullDisk();
    if (on_progress) on_progress(job, output != nullptr && output->has_begun(), loop.Now());

    const std::optional<Object> next =
        co_await states.Next(status.state == JobState::kRunning ? 50ms : 250ms);
    if (const std::optional<Error>& failure = states.failure()) co_return Failure(*failure);
    if (next && *next) job = *next;
    is_gone = is_gone || (next && !*next);
  }
}

}  // namespace heliostat
