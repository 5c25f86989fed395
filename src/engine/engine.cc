#include "engine/engine.h"

#include <algorithm>

#include "base/log.h"
#include "engine/reconciler.h"

namespace heliostat {

Engine::Engine(EventLoop& loop, Backend& backend, Options options)
    : loop_(loop),
      options_(std::move(options)),
      cache_(
          loop, backend.store(), options_.namespaces, options_.settings,
          [this](const Controller& controller, const Key& key) {
            EnqueueUnchanged({controller.kind, key});
          },
          [this](const Controller& controller, const Key& key) {
            Enqueue({controller.kind, key});
          }),
      poller_(loop, backend, poll_rate_, std::bind_front(&Engine::Enqueue, this)),
      notifier_(loop, options_.notify, std::bind_front(&Engine::Enqueue, this)),
      queue_changed_(loop) {
  const auto record = [this](const Event& event) {
    WriteLog(event.is_warning ? Severity::kWarning : Severity::kInfo,
             Format("{} {}/{}: {}", NameOf(event.kind), event.regarding.ns(),
                    event.regarding.name(), event.message));
    // Each event is an API write, so only warnings are recorded while the work queue is behind.
    if (options_.record && (event.is_warning || !poll_rate_.is_behind())) options_.record(event);
  };
  const auto is_reconciling = [this](Kind kind, const Key& key) {
    const auto found = entries_.find({kind, key});
    return found != entries_.end() && found->second.running;
  };
  if (options_.archive != nullptr)
    recorder_ = std::make_unique<Recorder>(loop, *options_.archive, cache_, options_.find_launch);
  context_ = std::make_unique<ReconcilerContext>(
      loop, backend, cache_, poller_, notifier_, poll_rate_, options_.settings, options_.archive,
      recorder_.get(), record,
      [this](const Controller& controller, const Key& key) { Enqueue({controller.kind, key}); },
      is_reconciling);
  for (const Controller* controller : cache_.controllers()) statistics_[controller->kind];
  dispatcher_.Spawn(Work());
}

Engine::~Engine() = default;

void Engine::Reconfigure(Settings settings) {
  options_.settings = std::move(settings);
  for (const auto& [id, entry] : entries_) EnqueueUnchanged(id);
}

bool Engine::is_idle() const {
  return cache_.synced() && queue_.empty() && low_priority_.empty() && running_count_ == 0 &&
         notifier_.is_idle() && std::ranges::none_of(entries_, [](const auto& each) {
           return each.second.timer.has_value();
         });
}

void Engine::Enqueue(const ObjectId& id) {
  Entry& entry = entries_[id];
  if (std::exchange(entry.due, true) || entry.running) return;
  Push(id);
  queue_changed_.Notify();
}

void Engine::EnqueueUnchanged(const ObjectId& id) {
  if (cache_.unfinished(id.first).contains(id.second)) {
    Enqueue(id);
  } else {
    low_priority_.push_back(id);
    queue_changed_.Notify();
  }
}

void Engine::Push(const ObjectId& id) {
  queue_.push_back({id, loop_.Now()});
  Statistics& statistics = statistics_[id.first];
  ++statistics.queued;
  ++statistics.additions;
}

Task<> Engine::Work() {
  while (true) {
    // Finished objects take at most half of the reconcilers, so that new work finds one free.
    for (; !low_priority_.empty() && queue_.size() + running_count_ < kMaxConcurrentReconciles / 2;
         low_priority_.pop_front())
      Enqueue(low_priority_.front());
    // Objects that these reconcilers enqueue wait for the loop's next turn. So does the rest of a
    // long queue, since plans that write nothing would otherwise keep timers and sockets waiting.
    for (size_t count = std::min<size_t>(queue_.size(), kMaxConcurrentReconciles);
         count > 0 && running_count_ < kMaxConcurrentReconciles; --count) {
      ObjectId id = std::move(queue_.front().id);
      --statistics_[id.first].queued;
      statistics_[id.first].time_queued.Observe(loop_.Now() - queue_.front().since);
      queue_.pop_front();
      reconciles_.Spawn(ReconcileOne(std::move(id)));
    }
    poll_rate_.backlog = queue_.empty() ? 0ms : loop_.Now() - queue_.front().since;
    const bool can_go_on = (!queue_.empty() && running_count_ < kMaxConcurrentReconciles) ||
                           (!low_priority_.empty() && running_count_ == 0);
    co_await queue_changed_.Wait(can_go_on ? std::optional(0ms) : std::nullopt);
  }
}

Task<> Engine::ReconcileOne(ObjectId id) {
  const Object object = cache_.Find(id.first, id.second);
  if (!object) {
    entries_.erase(id);
    co_return;
  }
  Entry& entry = entries_[id];
  if (!entry.reconciler || entry.reconciler->uid() != object.uid()) {
    entry.reconciler = std::make_unique<Reconciler>(
        *context_, *std::ranges::find(Controllers(), id.first, &Controller::kind), object);
  }
  entry.due = false;
  entry.running = true;
  ++running_count_;
  Statistics& statistics = statistics_[id.first];
  ++statistics.running;
  const Duration began = loop_.Uptime();
  const std::optional<Time> requeue_at = co_await entry.reconciler->Reconcile();
  statistics.time_running.Observe(loop_.Uptime() - began);
  int64_t& good_results = requeue_at ? statistics.requeues : statistics.successes;
  ++(entry.reconciler->has_failed() ? statistics.errors : good_results);
  --statistics.running;
  --running_count_;
  entry.running = false;

  entry.timer.reset();
  if (entry.due) {
    Push(id);
  } else if (requeue_at) {
    entry.timer =
        loop_.After(std::max(*requeue_at - loop_.Now(), 1ms), [this, id] { Enqueue(id); });
  }
  queue_changed_.Notify();
}

}  // namespace heliostat
