#include "net/loop_thread.h"

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "base/async/signal.h"
#include "base/cleanup.h"
#include "base/log.h"

namespace heliostat {
namespace {

constexpr int kChecksPerLimit = 10;

struct Completion {
  explicit Completion(EventLoop& loop) : changed(loop) {}

  Signal changed;
  bool has_ended = false;
};

}  // namespace

struct LoopThread::Shared {
  Task<> Serve() {
    while (!is_closing) co_await closing.Wait();
    runs.clear();
    posted.Cancel();
  }

  static Task<> Own(Work work, EventLoop& loop) { co_await work(loop); }

  Task<> OwnAndReport(Work work, std::weak_ptr<Completion> completion) {
    co_await work(loop);
    const std::scoped_lock lock(mutex);
    if (home == nullptr) co_return;
    home->Post([completion] {
      if (const std::shared_ptr<Completion> awaited = completion.lock()) {
        awaited->has_ended = true;
        awaited->changed.Notify();
      }
    });
  }

  // Only the second thread uses these fields, except that any thread may call `loop.Post`.
  IoLoop loop;
  Signal closing{loop};
  bool is_closing = false;
  TaskGroup posted;
  std::map<int64_t, TaskGroup> runs;

  std::atomic<bool> made_progress = true;
  std::atomic<bool> is_abandoned = false;

  std::mutex mutex;  // Guards the fields below.
  IoLoop* home = nullptr;
  bool has_ended = false;
  std::condition_variable ended;
};

LoopThread::LoopThread(IoLoop& home, std::string subject, Duration stall_limit)
    : home_(home),
      subject_(std::move(subject)),
      stall_limit_(stall_limit),
      shared_(std::make_shared<Shared>()) {
  shared_->home = &home;
  thread_ = std::thread([shared = shared_] {
    shared->loop.Run(shared->Serve());
    const std::scoped_lock lock(shared->mutex);
    shared->has_ended = true;
    shared->ended.notify_one();
  });
  watchdog_.Spawn(RunWatchdog());
}

LoopThread::~LoopThread() {
  shared_->loop.Post([shared = shared_.get()] {
    shared->is_closing = true;
    shared->closing.Notify();
  });
  std::unique_lock lock(shared_->mutex);
  shared_->home = nullptr;
  const bool has_ended = shared_->ended.wait_for(lock, stall_limit_ - stalled_for_,
                                                 [this] { return shared_->has_ended; });
  lock.unlock();
  shared_->is_abandoned = true;
  has_ended ? thread_.join() : thread_.detach();
}

Result<> LoopThread::CheckHealth() const {
  if (stalled_for_ < stall_limit_) return {};
  return Fail(Code::kUnavailable, "{} has not answered for over {}", subject_,
              FormatDuration(stall_limit_));
}

void LoopThread::Enqueue(std::function<void(Shared&)> step) {
  shared_->loop.Post([shared = shared_.get(), step = std::move(step)] {
    shared->made_progress = true;
    if (!shared->is_abandoned) step(*shared);
  });
}

// Counts checks instead of reading a clock, so that a pause of the whole process is not a stall.
Task<> LoopThread::RunWatchdog() {
  const Duration interval = stall_limit_ / kChecksPerLimit;
  while (true) {
    co_await home_.Sleep(interval);
    const bool was_healthy = CheckHealth().has_value();
    if (shared_->made_progress.exchange(false)) {
      stalled_for_ = {};
      Enqueue([](Shared&) {});
    } else {
      stalled_for_ += interval;
    }
    const Result<> health = CheckHealth();
    if (was_healthy && !health) LogWarning("{}", health.error().message);
    if (!was_healthy && health) LogInfo("{} answers again", subject_);
  }
}

void LoopThread::Post(Work work) {
  Enqueue([work = std::move(work)](Shared& shared) {
    shared.posted.Spawn(Shared::Own(work, shared.loop));
  });
}

Async<> LoopThread::Run(Work work, OnStall on_stall) {
  const auto check = [&] { return on_stall == OnStall::kFail ? CheckHealth() : Result<>(); };
  CO_TRY(check());
  const int64_t id = ++runs_;
  const auto completion = std::make_shared<Completion>(home_);
  Enqueue([id, work = std::move(work), awaited = std::weak_ptr(completion)](Shared& shared) {
    shared.runs[id].Spawn(shared.OwnAndReport(work, awaited));
  });
  const Cleanup cancel([this, id] { Enqueue([id](Shared& shared) { shared.runs.erase(id); }); });
  while (!completion->has_ended) {
    CO_TRY(check());
    co_await completion->changed.Wait(stall_limit_ / kChecksPerLimit);
  }
  co_return {};
}

}  // namespace heliostat
