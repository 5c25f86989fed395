#include "engine/reconciler.h"

#include <algorithm>

#include "api/labels.h"
#include "base/encoding.h"
#include "base/log.h"
#include "base/merge_patch.h"
#include "plan/cluster_plan.h"
#include "plan/job_plan.h"

namespace heliostat {
namespace {

// Of one object's requests, so that a huge cluster leaves room for the others.
constexpr size_t kMostInFlight = 8;
constexpr Duration kUnwatchedInterval = 30s;

World WorldOf(const Cache& cache, const Object& self, Time now) {
  const std::string space = self.space();
  return {
      .self = self,
      .find = [&cache, space](Kind kind,
                              const std::string& name) { return cache.Find(kind, {space, name}); },
      .pods_of = [&cache, space](const std::string& name) { return cache.PodsOf({space, name}); },
      .now = now};
}

Plan PlanFor(Kind kind, const World& world, const Settings& settings) {
  return kind == Kind::kRayJob ? PlanJob(world, settings) : PlanCluster(world, settings);
}

std::string_view EventVerb(Verb verb) {
  if (verb == Verb::kCreate) return "Create";
  return verb == Verb::kDelete ? "Delete" : "Update";
}

bool AreAlike(const Action& a, const Action& b) {
  return a.verb == b.verb && a.subject == b.subject;
}

}  // namespace

Plan PlanFromCache(const Cache& cache, const Settings& settings, Kind kind, const Object& self,
                   Time now) {
  return PlanFor(kind, WorldOf(cache, self, now), settings);
}

Task<std::optional<Time>> Reconciler::Pass() {
  Result<> outcome = co_await Refresh();
  const Object self = shop_.cache.Find(kind_, key_);
  if (self.uid() != uid_) co_return std::nullopt;

  Plan plan;
  if (outcome) {
    plan = PlanFor(kind_, Observe(self), shop_.settings);
    Follow(self, plan.follow);
    if (const Result<Object> stored = co_await StoreNotes(self, plan); !stored) {
      outcome = Failure(stored.error());
    }
  }
  if (!outcome) {
    const bool is_routine =
        FailedWith(outcome, Code::kConflict) || FailedWith(outcome, Code::kNotFound);
    if (++store_failures_ == 1 && !is_routine) {
      LogWarning("{} {}/{}: {}", NameOf(kind_), key_.space, key_.name, outcome.error().message);
    }
    co_return shop_.loop.Now() + Backoff(store_failures_, 50ms, 5s);
  }
  store_failures_ = 0;
  Warn(self, plan.warnings);
  co_await Act(self, plan.actions);
  if (failure_) plan.LookAgainAt(next_try_);
  if (!unwatched_.empty()) plan.LookAgainAt(shop_.loop.Now() + kUnwatchedInterval);
  co_return plan.look_again;
}

// Reads afresh whatever the cache cannot vouch for.
Async<> Reconciler::Refresh() {
  if (pods_in_doubt_) {
    const Scope scope{Kind::kPod, key_.space, Format("{}={}", label::kCluster, key_.name)};
    CO_TRY(co_await shop_.backend.store().List(
        scope, [this](const Object& pod) { shop_.cache.Note(Kind::kPod, pod); }));
    pods_in_doubt_ = false;
  }
  for (const auto& [name, object] : std::exchange(unwatched_, {})) {
    CO_TRY(co_await Adopt(name.first, name.second));
  }
  co_return {};
}

World Reconciler::Observe(const Object& self) const {
  World world = WorldOf(shop_.cache, self, shop_.loop.Now());
  if (!unwatched_.empty()) {
    world.find = [this, cached = std::move(world.find)](Kind kind, const std::string& name) {
      const auto found = unwatched_.find({kind, name});
      return found == unwatched_.end() ? cached(kind, name) : found->second;
    };
  }
  world.failure = follower_ && follower_->failure() ? follower_->failure() : failure_;
  if (follower_) world.driver = follower_->report();
  return world;
}

void Reconciler::Follow(const Object& self, const std::optional<DriverAddress>& address) {
  if (follower_ && follower_->address() == address) return;
  follower_.reset();
  if (!address) return;
  follower_ = std::make_unique<Follower>(shop_.loop, shop_.backend, shop_.logs, self, *address,
                                         [this] { shop_.wake(kind_, key_); });
}

// Each write names the version that the plan saw, so a plan made from a stale copy goes no further.
Async<Object> Reconciler::StoreNotes(Object self, const Plan& plan) {
  ObjectStore& store = shop_.backend.store();
  if (!plan.metadata.is_null()) {
    Json patch = JsonObject{{"metadata", plan.metadata}};
    At(patch, {"metadata", "resourceVersion"}) = self.version();
    CO_TRY_ASSIGN(self, co_await Absorb(self, store.Patch(kind_, key_, std::move(patch))));
  }
  if (plan.status.is_null()) co_return self;
  JsonObject changes = MergeDiff(self["status"], plan.status);
  if (changes.empty()) co_return self;
  Json patch = JsonObject{{"status", std::move(changes)}};
  At(patch, {"metadata", "resourceVersion"}) = self.version();
  co_return co_await Absorb(self, store.PatchStatus(kind_, key_, std::move(patch)));
}

Async<Object> Reconciler::Absorb(Object self, Async<Object> write) {
  Result<Object> written = co_await write;
  if (written) shop_.cache.Note(kind_, *written);
  if (FailedWith(written, Code::kNotFound)) shop_.cache.NoteGone(kind_, self);
  co_return written;
}

void Reconciler::Warn(const Object& self, const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) {
    if (std::ranges::count(warned_, warning) > 0) continue;
    shop_.record({kind_, self, true, warning.reason, warning.message});
  }
  warned_ = warnings;
}

Task<> Reconciler::Act(const Object& self, std::span<Action> actions) {
  if (actions.empty()) action_failures_ = 0;
  while (!actions.empty()) {
    const Action& first = actions.front();
    const bool failed_before =
        failure_ && failure_->verb == first.verb && failure_->subject == first.subject;
    if (failed_before && shop_.loop.Now() < next_try_) co_return;
    // What was refused once is tried alone, so that a full quota costs one request.
    size_t count = 1;
    while (!failed_before && count < std::min(actions.size(), kMostInFlight) &&
           AreAlike(first, actions[count])) {
      ++count;
    }
    if (const Result<> done = co_await PerformTogether(self, actions.first(count)); !done) {
      SetFailure(self, ActionFailure{first.verb, first.subject, done.error()});
      co_return;
    }
    if (failed_before) SetFailure(self, std::nullopt);
    actions = actions.subspan(count);
  }
  SetFailure(self, std::nullopt);
}

void Reconciler::SetFailure(const Object& self, std::optional<ActionFailure> failure) {
  if (failure.has_value() != failure_.has_value()) shop_.wake(kind_, key_);
  if (failure && !failure_ && failure->error.code != Code::kConflict) {
    shop_.record({kind_, self, true,
                  Format("FailedTo{}{}", EventVerb(failure->verb), failure->subject),
                  failure->error.message});
  }
  if (failure) {
    // A quota or a missing account may be mended at any moment, and no watch would tell us.
    const Duration longest = failure->error.code == Code::kDenied ? 1s : 10s;
    next_try_ = shop_.loop.Now() + Backoff(++action_failures_, 50ms, longest);
  }
  failure_ = std::move(failure);
}

Async<> Reconciler::PerformTogether(const Object& self, std::span<Action> actions) {
  Result<> outcome;
  Signal finished(shop_.loop);
  const auto perform = [&](Action& action) -> Task<> {
    if (Result<> done = co_await Perform(self, action); !done) outcome = std::move(done);
    finished.Notify();
  };
  TaskGroup running;
  for (Action& action : actions) running.Spawn(perform(action));
  while (!running.empty()) co_await finished.Wait();
  co_return outcome;
}

Async<> Reconciler::Perform(const Object& self, Action& action) {
  if (action.verb == Verb::kSubmit || action.verb == Verb::kStop) {
    CHECK(follower_ != nullptr);
    LogInfo("{} {}/{}: {}", NameOf(kind_), key_.space, key_.name, action.ToString());
    action.verb == Verb::kSubmit ? follower_->Submit(std::move(action.body)) : follower_->Stop();
    co_return {};
  }
  const std::string name = JsonView(action.body)["metadata"]["name"].Text(action.target.name());
  const Result<Object> written = co_await Write(action);
  if (FailedWith(written, Code::kAlreadyExists) && !name.empty()) {
    CO_TRY(co_await Adopt(action.kind, name));
    if (!unwatched_.empty()) shop_.wake(kind_, key_);
    co_return {};
  }
  const bool is_gone =
      action.target && (FailedWith(written, Code::kNotFound) ||
                        (action.verb == Verb::kDelete && FailedWith(written, Code::kConflict)));
  if (is_gone || (written && !*written)) shop_.cache.NoteGone(action.kind, action.target);
  if (is_gone) co_return {};
  if (!written) {
    pods_in_doubt_ |= action.kind == Kind::kPod && FailedWith(written, Code::kUnavailable);
    co_return Fail(written.error().code, "Cannot {} {}: {}", Lower(EventVerb(action.verb)),
                   NameOf(action.kind), written.error().message);
  }
  if (*written) shop_.cache.Note(action.kind, *written);
  shop_.record({kind_, self, false, Format("{}d{}", EventVerb(action.verb), action.subject),
                Format("{}d {} {}: {}", EventVerb(action.verb), NameOf(action.kind),
                       *written ? written->name() : name, action.reason)});
  co_return {};
}

Async<Object> Reconciler::Write(Action& action) {
  ObjectStore& store = shop_.backend.store();
  if (action.verb == Verb::kDelete)
    return store.Delete(action.kind, action.target.key(), action.target.uid());
  if (action.verb == Verb::kPatch)
    return store.Patch(action.kind, action.target.key(), std::move(action.body));
  if (action.kind == Kind::kSecret)
    At(action.body, {"data", "auth_token"}) = Base64(Base64(RandomBytes(32)));
  return store.Create(action.kind, std::move(action.body));
}

// Lets plans see an object that the cache has missed.
Async<> Reconciler::Adopt(Kind kind, std::string name) {
  const Result<Object> found = co_await shop_.backend.store().Get(kind, {key_.space, name});
  if (FailedWith(found, Code::kNotFound)) co_return {};
  if (!found) co_return Failure(found.error());
  if (!shop_.cache.Note(kind, *found)) unwatched_[{kind, std::move(name)}] = *found;
  co_return {};
}

}  // namespace heliostat
