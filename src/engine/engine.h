#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "api/core/event.h"
#include "base/async/signal.h"
#include "base/histogram.h"
#include "engine/cache.h"
#include "engine/evidence_poller.h"
#include "engine/notifier.h"
#include "engine/recorder.h"
#include "plan/settings.h"
#include "store/backend.h"

namespace heliostat {

class Reconciler;
struct ReconcilerContext;

// Reconciles the objects of every kind in the table of controllers, for as long as it exists.
// Destroying it at any moment is as safe as a crash, because all that matters is in the store.
class Engine {
 public:
  struct Options {
    Settings settings;
    Strings namespaces;                // Is empty for all namespaces.
    ArchiveThread* archive = nullptr;  // Without it, there is no history and no shipped code.
    Recorder::LaunchFinder find_launch;
    std::function<void(const Event&)> record;
    Notifier::Deliver notify;
  };

  // Counts the work for one kind.
  struct Statistics {
    int64_t queued = 0;
    int64_t running = 0;
    int64_t additions = 0;
    int64_t successes = 0;
    int64_t requeues = 0;  // Counts the reconciles that succeeded and set a timer.
    int64_t errors = 0;
    Histogram time_queued;
    Histogram time_running;
  };

  // A reconciler waits only for the store, so running more would only hold more plans in memory.
  static constexpr size_t kMaxConcurrentReconciles = 32;

  Engine(EventLoop& loop, Backend& backend, Options options);
  ~Engine();

  // The settings apply to the plans that are made from now on.
  void Reconfigure(Settings settings);

  const Cache& cache() const { return cache_; }
  // Returns null where no history is kept.
  Recorder* recorder() const { return recorder_.get(); }
  // Has an entry for the kind of each controller that is on.
  const std::map<Kind, Statistics>& statistics() const { return statistics_; }
  // Whether no object is being reconciled, or queued, or waiting to be requeued, and no
  // notification is being delivered.
  bool is_idle() const;

 private:
  // An object is reconciled by one task at a time, and once more if it changed meanwhile.
  struct Entry {
    std::unique_ptr<Reconciler> reconciler;
    bool due = false;
    bool running = false;
    std::optional<Timer> timer;
  };

  struct Waiting {
    ObjectId id;
    Time since;
  };

  void Enqueue(const ObjectId& id);
  // Enqueues an object that has not changed. A finished one waits until the queue is short.
  void EnqueueUnchanged(const ObjectId& id);
  void Push(const ObjectId& id);
  Task<> Work();
  Task<> ReconcileOne(ObjectId id);

  EventLoop& loop_;
  Options options_;
  Cache cache_;
  PollRate poll_rate_;
  EvidencePoller poller_;
  Notifier notifier_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<ReconcilerContext> context_;
  std::map<ObjectId, Entry> entries_;
  std::deque<Waiting> queue_;
  std::deque<ObjectId> low_priority_;
  size_t running_count_ = 0;
  std::map<Kind, Statistics> statistics_;
  Signal queue_changed_;
  TaskGroup reconciles_;
  TaskGroup dispatcher_;
};

}  // namespace heliostat
