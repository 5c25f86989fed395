#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "api/core/event.h"
#include "base/async/signal.h"
#include "engine/cache.h"
#include "engine/evidence_poller.h"
#include "engine/recorder.h"
#include "plan/settings.h"
#include "store/backend.h"

namespace heliostat {

class Reconciler;
struct ReconcilerContext;

// Keeps every RayJob and RayCluster of a backend moving, for as long as it exists. Destroying it at
// any moment is as safe as a crash: all that matters is in the store.
class Engine {
 public:
  struct Options {
    Settings settings;
    Strings namespaces;                // None for all namespaces.
    ArchiveThread* archive = nullptr;  // Without it, there is no history and no shipped code.
    Recorder::LaunchFinder find_launch;
    std::function<void(const Event&)> record;
  };

  Engine(EventLoop& loop, Backend& backend, Options options);
  ~Engine();

  // They apply to whatever is planned from now on.
  void Reconfigure(Settings settings);

  const Cache& cache() const { return cache_; }
  size_t queue_depth() const { return queue_.size(); }
  // No pass is running, and none is due now or at a later time.
  bool is_idle() const;

 private:
  using Subject = std::pair<Kind, Key>;

  // An object is planned by one pass at a time, and once more if it changed meanwhile.
  struct Entry {
    std::unique_ptr<Reconciler> reconciler;
    bool due = false;
    bool running = false;
    std::optional<Timer> timer;
  };

  struct Waiting {
    Subject subject;
    Time since;
  };

  void Enqueue(const Subject& subject);
  Task<> Work();
  Task<> RunPass(Subject subject);

  EventLoop& loop_;
  Options options_;
  Cache cache_;
  PollRate poll_rate_;
  EvidencePoller poller_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<ReconcilerContext> context_;
  std::map<Subject, Entry> entries_;
  std::deque<Waiting> queue_;
  size_t passes_running_ = 0;
  Signal queue_changed_;
  TaskGroup passes_;
  TaskGroup dispatcher_;
};

}  // namespace heliostat
