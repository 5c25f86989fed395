#include "engine/engine.h"

#include <algorithm>

#include "base/log.h"
#include "engine/reconciler.h"

namespace heliostat {
namespace {

// A pass waits only for the store, so more of them would only hold more plans in memory.
constexpr size_t kMostPasses = 32;

}  // namespace

Engine::Engine(EventLoop& loop, Backend& backend, Options options)
    : loop_(loop),
      options_(std::move(options)),
      cache_(loop, backend.store(), options_.namespaces, options_.settings.can,
             [this](Kind kind, const Key& key) { Enqueue({kind, key}); }),
      poller_(loop, backend, poll_rate_, [this](const Key& job) { Enqueue({Kind::kRayJob, job}); }),
      queue_changed_(loop) {
  const auto record = [this](const Event& event) {
    WriteLog(event.is_warning ? Severity::kWarning : Severity::kInfo,
             Format("{} {}/{}: {}", NameOf(event.kind), event.regarding.ns(),
                    event.regarding.name(), event.message));
    if (options_.record) options_.record(event);
  };
  const auto is_in_pass = [this](Kind kind, const Key& key) {
    const auto found = entries_.find({kind, key});
    return found != entries_.end() && found->second.running;
  };
  if (options_.archive != nullptr)
    recorder_ = std::make_unique<Recorder>(loop, *options_.archive, cache_, options_.find_launch);
  context_ = std::make_unique<ReconcilerContext>(
      loop, backend, cache_, poller_, poll_rate_, options_.settings, options_.archive,
      recorder_.get(), record, [this](Kind kind, const Key& key) { Enqueue({kind, key}); },
      is_in_pass);
  dispatcher_.Spawn(Work());
}

Engine::~Engine() = default;

void Engine::Reconfigure(Settings settings) {
  options_.settings = std::move(settings);
  for (const auto& [subject, entry] : entries_) Enqueue(subject);
}

bool Engine::is_idle() const {
  return cache_.synced() && queue_.empty() && passes_running_ == 0 &&
         std::ranges::none_of(entries_,
                              [](const auto& each) { return each.second.timer.has_value(); });
}

void Engine::Enqueue(const Subject& subject) {
  Entry& entry = entries_[subject];
  if (std::exchange(entry.due, true) || entry.running) return;
  queue_.push_back({subject, loop_.Now()});
  queue_changed_.Notify();
}

Task<> Engine::Work() {
  while (true) {
    // Those queued by these passes wait for the loop's next turn.
    for (size_t count = queue_.size(); count > 0 && passes_running_ < kMostPasses; --count) {
      Subject subject = std::move(queue_.front().subject);
      queue_.pop_front();
      passes_.Spawn(RunPass(std::move(subject)));
    }
    poll_rate_.backlog = queue_.empty() ? 0ms : loop_.Now() - queue_.front().since;
    const bool can_go_on = !queue_.empty() && passes_running_ < kMostPasses;
    co_await queue_changed_.Wait(can_go_on ? std::optional(0ms) : std::nullopt);
  }
}

Task<> Engine::RunPass(Subject subject) {
  const Object object = cache_.Find(subject.first, subject.second);
  if (!object) {
    entries_.erase(subject);
    co_return;
  }
  Entry& entry = entries_[subject];
  if (!entry.reconciler || entry.reconciler->uid() != object.uid()) {
    entry.reconciler = std::make_unique<Reconciler>(*context_, subject.first, object);
  }
  entry.due = false;
  entry.running = true;
  ++passes_running_;
  const std::optional<Time> requeue_at = co_await entry.reconciler->Reconcile();
  --passes_running_;
  entry.running = false;

  entry.timer.reset();
  if (entry.due) {
    queue_.push_back({subject, loop_.Now()});
  } else if (requeue_at) {
    entry.timer = loop_.After(std::max(*requeue_at - loop_.Now(), 1ms),
                              [this, subject] { Enqueue(subject); });
  }
  queue_changed_.Notify();
}

}  // namespace heliostat
