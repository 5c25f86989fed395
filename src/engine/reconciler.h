#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "api/core/event.h"
#include "engine/cache.h"
#include "engine/driver_watcher.h"
#include "engine/evidence_poller.h"
#include "engine/notifier.h"
#include "engine/recorder.h"
#include "engine/serve_watcher.h"
#include "store/backend.h"

namespace heliostat {

// What all reconcilers share.
struct ReconcilerContext {
  EventLoop& loop;
  Backend& backend;
  Cache& cache;
  EvidencePoller& poller;
  Notifier& notifier;
  PollRate& poll_rate;
  const Settings& settings;
  ArchiveThread* archive;  // The archive and the recorder are null where no history is kept.
  Recorder* recorder;
  std::function<void(const Event&)> record;
  Cache::Enqueue enqueue;
  std::function<bool(Kind, const Key&)> is_reconciling;
};

// Makes and carries out the plans for one object. Its state need not survive a restart.
class Reconciler {
 public:
  Reconciler(const ReconcilerContext& context, const Controller& controller, const Object& object)
      : context_(context),
        controller_(controller),
        kind_(controller.kind),
        key_(object.key()),
        uid_(object.uid()) {}
  Reconciler(const Reconciler&) = delete;
  Reconciler& operator=(const Reconciler&) = delete;
  ~Reconciler() {
    context_.poller.Ask({kind_, key_}, {});
    context_.notifier.Request({kind_, key_}, std::nullopt);
  }

  const std::string& uid() const { return uid_; }
  // Whether the last call of Reconcile left a read or a write to be tried again.
  bool has_failed() const { return store_failures_ > 0 || failure_; }
  // Observes, plans and acts once. Returns when to reconcile again even if nothing changes.
  Task<std::optional<Time>> Reconcile();

 private:
  void Requeue() const { context_.enqueue(controller_, key_); }
  Async<> RereadWhatCacheLacks();
  Async<Plan> PlanWithLiveReads(Object& self);
  Async<> Reread(ObjectQuery query);
  World BuildWorld(const Object& self) const;
  std::string IndexValueOf(const Object& self) const;
  void WatchDriver(const Object& self, const std::optional<DriverAddress>& address);
  void WatchServe(const Object& self, std::vector<ServeGoal> goals);
  Async<Object> WriteMetadataAndStatus(Object self, Plan& plan);
  bool DeferStatus(Plan& plan);
  Async<Object> WriteThroughCache(Object self, Async<Object> write);
  void Warn(const Object& self, const std::vector<Warning>& warnings);
  Task<> Act(const Object& self, std::span<Action> actions);
  Async<> PerformTogether(const Object& self, std::span<Action> actions);
  Async<> Perform(const Object& self, Action& action);
  Async<Object> Write(Action& action);
  Async<Object> CreateSecret(Action action);
  Async<Object> PatchByUpdate(Action action);
  Task<bool> IsGone(const Action& action, const Result<Object>& written);
  void SetFailure(const Object& self, std::optional<ActionFailure> failure);

  const ReconcilerContext& context_;
  const Controller& controller_;
  Kind kind_;
  Key key_;
  std::string uid_;
  CachedObject previous_;
  std::optional<Duration> status_waits_since_;  // An uptime.
  std::unique_ptr<DriverWatcher> watcher_;
  std::map<std::string, ServeWatcher> serve_watchers_;  // By cluster.
  // Objects with the name of one of our children, whose labels or kind the cache does not watch.
  std::map<std::pair<Kind, std::string>, Object> unwatched_;
  // The children to list before the next plan, since a write that got no answer may have happened.
  std::optional<ObjectQuery> in_doubt_;
  std::optional<ActionFailure> failure_;
  int64_t action_failures_ = 0;
  Duration next_try_{};  // An uptime, so that a clock that is set back does not delay the retry.
  int64_t store_failures_ = 0;
  std::vector<Warning> warned_;
};

}  // namespace heliostat
