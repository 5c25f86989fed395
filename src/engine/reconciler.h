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
#include "engine/preconditions.h"
#include "engine/recorder.h"
#include "plan/plan.h"
#include "store/backend.h"

namespace heliostat {

// What all reconcilers share.
struct ReconcilerContext {
  EventLoop& loop;
  Backend& backend;
  Cache& cache;
  EvidencePoller& poller;
  PollRate& poll_rate;
  const Settings& settings;
  ArchiveThread* archive;  // These two may be null.
  Recorder* recorder;
  std::function<void(const Event&)> record;
  std::function<void(Kind, const Key&)> enqueue;
  std::function<bool(Kind, const Key&)> is_in_pass;
};

// Plans for one RayJob or RayCluster, and carries the plans out. It remembers nothing that a
// restart could not do without.
class Reconciler {
 public:
  Reconciler(const ReconcilerContext& context, Kind kind, const Object& object)
      : context_(context), kind_(kind), key_(object.key()), uid_(object.uid()) {}
  Reconciler(const Reconciler&) = delete;
  Reconciler& operator=(const Reconciler&) = delete;
  ~Reconciler();

  const std::string& uid() const { return uid_; }

  // One round of observing, planning and acting. Returns when to do another, if nothing changes.
  Task<std::optional<Time>> Reconcile();

 private:
  Async<> Refresh();
  Async<Plan> PlanWithLiveReads(Object& self);
  Async<> Reread(Kind kind, std::string name);
  Async<> RereadPods(std::string cluster);
  World BuildWorld(const Object& self) const;
  void Follow(const Object& self, const std::optional<DriverAddress>& address);
  Async<Object> WriteMetadataAndStatus(Object self, const Plan& plan);
  Async<Object> WriteThroughCache(Object self, Async<Object> write);
  void Warn(const Object& self, const std::vector<Warning>& warnings);

  Task<> Act(const Object& self, std::span<Action> actions);
  Async<> PerformTogether(const Object& self, std::span<Action> actions);
  Async<> Perform(const Object& self, Action& action);
  Async<Object> Write(Action& action);
  Task<bool> IsGone(const Action& action, const Result<Object>& written);
  void SetFailure(const Object& self, std::optional<ActionFailure> failure);

  const ReconcilerContext& context_;
  Kind kind_;
  Key key_;
  std::string uid_;

  Object previous_;  // A job as the last pass left it.
  std::unique_ptr<DriverWatcher> watcher_;
  // Objects that bear the name of one of ours, but whose labels or kind the cache does not watch.
  std::map<std::pair<Kind, std::string>, Object> unwatched_;
  bool pods_in_doubt_ = false;  // A creation went unanswered.
  std::optional<ActionFailure> failure_;
  int64_t action_failures_ = 0;
  Time next_try_;
  int64_t store_failures_ = 0;
  std::vector<Warning> warned_;
};

// The next plan for a RayJob or RayCluster, given what `cache` holds and no word from Ray.
Plan PlanFromCache(const Cache& cache, const Settings& settings, Kind kind, const Object& self,
                   Time now);

}  // namespace heliostat
