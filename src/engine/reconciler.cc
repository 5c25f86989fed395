#include "engine/reconciler.h"

#include <algorithm>

#include "api/write_verbs.h"
#include "base/json/merge_patch.h"
#include "base/log.h"
#include "store/secret_data.h"

namespace heliostat {
namespace {

// Limits the requests of one reconciler, so that a huge cluster leaves room for the others.
constexpr size_t kMostInFlight = 8;
constexpr Duration kUnwatchedInterval = 30s;
constexpr Duration kPreconditionRetry = 50ms;

std::string_view EventVerb(Verb verb) {
  if (verb == Verb::kCreate) return "Create";
  return verb == Verb::kDelete ? "Delete" : "Update";
}

bool AreAlike(const Action& a, const Action& b) {
  return a.verb == b.verb && a.subject == b.subject && a.replica == b.replica;
}

// Removes the random suffix from the name in a refusal, or each retry would change the status.
std::string WithoutGeneratedName(std::string message, std::string_view stem) {
  constexpr size_t kLongestStem = 58;
  constexpr size_t kSuffixLength = 5;
  const std::string opening = Format("\"{}", stem.substr(0, kLongestStem));
  if (stem.empty()) return message;
  for (size_t at = message.find(opening); at != std::string::npos; at = message.find(opening, at)) {
    at += opening.size();
    if (message.find('"', at) == at + kSuffixLength) message.erase(at, kSuffixLength);
  }
  return message;
}

}  // namespace

Task<std::optional<Time>> Reconciler::Reconcile() {
  Object self;
  Plan plan;
  const auto decide = [&]() -> Async<> {
    CO_TRY(co_await RereadWhatCacheLacks());
    CO_TRY_ASSIGN(plan, co_await PlanWithLiveReads(self));
    if (self.uid() != uid_) co_return {};
    WatchDriver(self, plan.follow);
    context_.poller.Ask({kind_, key_}, plan.questions);
    CO_TRY_ASSIGN(const Object stored, co_await WriteMetadataAndStatus(self, plan));
    // A goal may follow from the status, so it is pursued only once that has been stored.
    WatchServe(self, std::move(plan.serve));
    context_.notifier.Request({kind_, key_}, std::move(plan.notification));
    if (controller_.has_seen_driver == nullptr) co_return {};
    // The cache's copy is shared if it is the same, so that it is compressed for both.
    previous_ = context_.cache.FindCached(kind_, key_);
    if (previous_.version() != VersionNumber(stored.version()))
      previous_ = CachedObject(controller_.trim(stored));
    if (context_.recorder == nullptr) co_return {};
    const Object job = previous_.Read();
    context_.recorder->Observe(job, context_.cache.WorldOf(job).pods_of(IndexValueOf(job)),
                               plan.diagnosis);
    co_return {};
  };
  const Result<> outcome = co_await decide();
  if (outcome && self.uid() != uid_) co_return std::nullopt;
  if (!outcome) {
    const bool is_routine =
        FailedWith(outcome, Code::kConflict) || FailedWith(outcome, Code::kNotFound);
    if (++store_failures_ == 1 && !is_routine) {
      LogWarning("{} {}/{}: {}", NameOf(kind_), key_.ns, key_.name, outcome.error().message);
    }
    co_return context_.loop.Now() + Backoff(store_failures_, 50ms, 5s);
  }
  store_failures_ = 0;
  Warn(self, plan.warnings);
  co_await Act(self, plan.actions);
  if (failure_) plan.RequeueAt(context_.loop.Now() + (next_try_ - context_.loop.Uptime()));
  if (!unwatched_.empty()) plan.RequeueAt(context_.loop.Now() + kUnwatchedInterval);
  co_return plan.requeue_at;
}

Async<> Reconciler::RereadWhatCacheLacks() {
  // A write conflicts again and again if the watch has lost the object's last change.
  constexpr int64_t kFailuresOfSlowWatch = 5;
  if (store_failures_ > kFailuresOfSlowWatch) CO_TRY(co_await Reread({kind_, key_.name}));
  if (in_doubt_) CO_TRY(co_await Reread(*in_doubt_));
  in_doubt_.reset();
  for (const auto& [name, object] : std::exchange(unwatched_, {}))
    CO_TRY(co_await Reread({name.first, name.second}));
  co_return {};
}

// Plans again and again, until a plan needs no live read that has not been made. Sets `self` to the
// object that the last plan saw.
Async<Plan> Reconciler::PlanWithLiveReads(Object& self) {
  std::set<ObjectQuery> done;
  std::string decision;
  while (true) {
    self = context_.cache.Find(kind_, key_);
    if (self.uid() != uid_) co_return Plan();
    if (watcher_ && controller_.has_seen_driver(self)) watcher_->NoteDriverWasSeen();
    const World world = BuildWorld(self);
    Plan plan = controller_.plan(world, context_.settings);
    // The plan has chosen a different head from the one that answered, so that answer is dropped.
    if (world.driver.answer == DriverReport::Answer::kUnknownJob && plan.follow &&
        plan.follow != watcher_->address()) {
      watcher_.reset();
      continue;
    }
    const Preconditions needed = controller_.preconditions(world, plan);
    if (const auto& other = needed.waits_for;
        other && context_.is_reconciling(other->kind, {key_.ns, other->name}))
      co_return Plan{.follow = plan.follow, .requeue_at = world.now + kPreconditionRetry};

    if (std::exchange(decision, needed.decision) != needed.decision) done.clear();
    const size_t before = done.size();
    for (const ObjectQuery& query : needed.live_reads) {
      if (done.insert(query).second) CO_TRY(co_await Reread(query));
    }
    if (done.size() == before) co_return plan;
  }
}

// Reads from the API server into the cache, so that the next plan sees the result.
Async<> Reconciler::Reread(ObjectQuery query) {
  const auto& [kind, name, selector] = query;
  Cache& cache = context_.cache;
  ObjectStore& store = context_.backend.store();
  if (name.empty()) {
    CO_TRY(co_await store.List({kind, key_.ns, selector},
                               [&](const Object& object) { cache.Observe(kind, object); }));
    co_return {};
  }
  const Object known = cache.Find(kind, {key_.ns, name});
  const Result<Object> found = co_await store.Get(kind, {key_.ns, name});
  if (!FailedWith(found, Code::kNotFound)) CO_TRY(found);
  if (known && (!found || found->uid() != known.uid())) cache.ObserveDeletion(kind, known);
  if (found && !cache.Observe(kind, *found)) unwatched_[{kind, name}] = *found;
  co_return {};
}

std::string Reconciler::IndexValueOf(const Object& self) const {
  return controller_.index_values != nullptr ? controller_.index_values(self).front() : self.name();
}

World Reconciler::BuildWorld(const Object& self) const {
  World world = context_.cache.WorldOf(self);
  if (!unwatched_.empty()) {
    world.find = [this, cached = std::move(world.find)](Kind kind, const std::string& name) {
      const auto found = unwatched_.find({kind, name});
      return found == unwatched_.end() ? cached(kind, name) : found->second;
    };
  }
  world.previous = previous_.Read();
  world.answers = [this](const Question& question) { return context_.poller.Find(question); };
  world.failure = watcher_ && watcher_->failure() ? watcher_->failure() : failure_;
  world.notified = context_.notifier.DeliveredId({kind_, key_});
  if (watcher_) world.driver = watcher_->report();
  world.serve_report = [this](const std::string& cluster) {
    const auto found = serve_watchers_.find(cluster);
    return found == serve_watchers_.end() ? nullptr : found->second.report();
  };
  return world;
}

void Reconciler::WatchDriver(const Object& self, const std::optional<DriverAddress>& address) {
  if (watcher_ && watcher_->address() == address) return;
  watcher_.reset();
  if (!address) return;
  auto list_pods = [this, cluster = IndexValueOf(self)] {
    return context_.cache.WorldOf(context_.cache.Find(kind_, key_)).pods_of(cluster);
  };
  watcher_ = std::make_unique<DriverWatcher>(context_.loop, context_.backend, context_.archive,
                                             context_.poll_rate, self, *address,
                                             std::move(list_pods), [this] { Requeue(); });
}

void Reconciler::WatchServe(const Object& self, std::vector<ServeGoal> goals) {
  std::erase_if(serve_watchers_, [&](const auto& entry) {
    const auto goal = std::ranges::find(goals, entry.first, &ServeGoal::cluster);
    return goal == goals.end() || goal->dashboard != entry.second.goal().dashboard;
  });
  const ServeWatcher::Hooks hooks{
      .on_change = [this] { Requeue(); },
      .on_event =
          [this, self](std::string reason, std::string message) {
            context_.record({kind_, self, false, std::move(reason), std::move(message)});
          }};
  for (ServeGoal& goal : goals) {
    const auto [entry, is_new] =
        serve_watchers_.try_emplace(goal.cluster, context_.loop, context_.backend, context_.archive,
                                    context_.poll_rate, self, goal, hooks);
    if (!is_new) entry->second.Pursue(std::move(goal));
  }
}

// Each write names the version that the plan saw, so a plan made from a stale copy goes no further.
Async<Object> Reconciler::WriteMetadataAndStatus(Object self, Plan& plan) {
  ObjectStore& store = context_.backend.store();
  if (!plan.metadata.is_null()) {
    Json patch = JsonObject{{"metadata", plan.metadata}};
    At(patch, {"metadata", "resourceVersion"}) = self.version();
    CO_TRY_ASSIGN(self,
                  co_await WriteThroughCache(self, store.Patch(kind_, key_, std::move(patch))));
  }
  JsonObject changes =
      plan.status.is_null() ? JsonObject() : MergeDiff(self["status"], plan.status);
  if (!changes.empty() && DeferStatus(plan)) co_return self;
  status_waits_since_.reset();
  if (changes.empty()) co_return self;
  Json patch = JsonObject{{"status", std::move(changes)}};
  At(patch, {"metadata", "resourceVersion"}) = self.version();
  co_return co_await WriteThroughCache(self, store.PatchStatus(kind_, key_, std::move(patch)));
}

bool Reconciler::DeferStatus(Plan& plan) {
  if (!plan.status_can_wait) return false;
  const Duration now = context_.loop.Uptime();
  const Duration since = status_waits_since_.value_or(now);
  const Duration left = since + context_.poll_rate.ProgressDelay() - now;
  if (left <= 0ms) return false;
  status_waits_since_ = since;
  plan.RequeueAt(context_.loop.Now() + left);
  return true;
}

Async<Object> Reconciler::WriteThroughCache(Object self, Async<Object> write) {
  Result<Object> written = co_await write;
  if (written) context_.cache.Observe(kind_, *written);
  if (FailedWith(written, Code::kNotFound)) context_.cache.ObserveDeletion(kind_, self);
  co_return written;
}

void Reconciler::Warn(const Object& self, const std::vector<Warning>& warnings) {
  for (const Warning& warning : warnings) {
    if (std::ranges::count(warned_, warning) > 0) continue;
    context_.record({kind_, self, true, warning.reason, warning.message});
  }
  warned_ = warnings;
}

Task<> Reconciler::Act(const Object& self, std::span<Action> actions) {
  if (actions.empty()) action_failures_ = 0;
  while (!actions.empty()) {
    if (context_.cache.Find(kind_, key_).uid() != uid_) co_return;
    const Action& first = actions.front();
    const bool failed_before =
        failure_ && failure_->verb == first.verb && failure_->subject == first.subject;
    if (failed_before && context_.loop.Uptime() < next_try_) co_return;
    // An action that was refused is retried alone, so that a full quota costs one request.
    size_t count = 1;
    while (!failed_before && count < std::min(actions.size(), kMostInFlight) &&
           AreAlike(first, actions[count])) {
      ++count;
    }
    if (const Result<> done = co_await PerformTogether(self, actions.first(count)); !done) {
      SetFailure(self, ActionFailure{first.verb, first.subject, done.error(), first.replica});
      co_return;
    }
    if (failed_before) SetFailure(self, std::nullopt);
    actions = actions.subspan(count);
  }
  SetFailure(self, std::nullopt);
}

void Reconciler::SetFailure(const Object& self, std::optional<ActionFailure> failure) {
  if (failure.has_value() != failure_.has_value()) Requeue();
  if (failure && !failure_ && failure->error.code != Code::kConflict) {
    context_.record({kind_, self, true,
                     Format("FailedTo{}{}", EventVerb(failure->verb), failure->subject),
                     failure->error.message});
  }
  if (failure) {
    // Someone may raise a quota or add a service account at any moment, and no watch shows that.
    const Duration longest = failure->error.code == Code::kDenied ? 1s : 10s;
    next_try_ = context_.loop.Uptime() + Backoff(++action_failures_, 50ms, longest);
  }
  failure_ = std::move(failure);
}

Async<> Reconciler::PerformTogether(const Object& self, std::span<Action> actions) {
  Result<> outcome;
  Signal finished(context_.loop);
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
    CHECK(watcher_ != nullptr);
    LogInfo("{} {}/{}: {}", NameOf(kind_), key_.ns, key_.name, action.ToString());
    action.verb == Verb::kSubmit ? watcher_->Submit(std::move(action.body)) : watcher_->Stop();
    co_return {};
  }
  const std::string name = JsonView(action.body)["metadata"]["name"].Text(action.target.name());
  const std::string stem = JsonView(action.body)["metadata"]["generateName"].Text();
  const std::string purpose = action.replica.empty() ? "" : Format(" ({})", action.reason);
  const Result<Object> written = co_await Write(action);
  if (FailedWith(written, Code::kAlreadyExists) && !name.empty()) {
    CO_TRY(co_await Reread({action.kind, name}));
    if (!unwatched_.empty()) Requeue();
    co_return {};
  }
  const bool is_gone = co_await IsGone(action, written);
  if (is_gone || (written && !*written)) context_.cache.ObserveDeletion(action.kind, action.target);
  if (action.verb == Verb::kDelete && unwatched_.contains({action.kind, name})) Requeue();
  if (is_gone) co_return {};
  if (!written) {
    const auto child = std::ranges::find(controller_.owns, action.kind, &Watch::kind);
    if (FailedWith(written, Code::kUnavailable) && child != controller_.owns.end() &&
        child->is_required && child->index_label != kByName)
      in_doubt_ = {action.kind, "", Format("{}={}", child->index_label, IndexValueOf(self))};
    co_return Fail(written.error().code, "Cannot {} {}{}: {}", Lower(EventVerb(action.verb)),
                   NameOf(action.kind), purpose,
                   WithoutGeneratedName(written.error().message, stem));
  }
  if (*written && !context_.cache.Observe(action.kind, *written) && !name.empty()) {
    unwatched_[{action.kind, name}] = *written;
    Requeue();
  }
  context_.record({kind_, self, false, Format("{}d{}", EventVerb(action.verb), action.subject),
                   Format("{}d {} {}: {}", EventVerb(action.verb), NameOf(action.kind),
                          *written ? written->name() : name, action.reason)});
  co_return {};
}

Async<Object> Reconciler::Write(Action& action) {
  ObjectStore& store = context_.backend.store();
  if (action.verb == Verb::kDelete)
    return store.Delete(action.kind, action.target.key(), action.target.uid());
  if (action.verb == Verb::kPatch && IsUpdatedWhole(action.kind)) return PatchByUpdate(action);
  if (action.verb == Verb::kPatch)
    return store.Patch(action.kind, action.target.key(), std::move(action.body));
  if (action.content != SecretContent::kNone) return CreateSecret(action);
  return store.Create(action.kind, std::move(action.body));
}

Async<Object> Reconciler::CreateSecret(Action action) {
  ObjectStore& store = context_.backend.store();
  CO_TRY_ASSIGN(At(action.body, {"data"}), co_await GenerateSecretData(store, action));
  co_return co_await store.Create(action.kind, std::move(action.body));
}

Async<Object> Reconciler::PatchByUpdate(Action action) {
  ObjectStore& store = context_.backend.store();
  CO_TRY_ASSIGN(const Object whole, co_await store.Get(action.kind, action.target.key()));
  Json updated = whole.json();
  ApplyMergePatch(updated, action.body);
  co_return co_await store.Replace(action.kind, std::move(updated));
}

// A conflict on a deletion may mean that a new object has the name, or that the server is busy.
Task<bool> Reconciler::IsGone(const Action& action, const Result<Object>& written) {
  if (!action.target) co_return false;
  if (action.verb != Verb::kDelete || !FailedWith(written, Code::kConflict))
    co_return FailedWith(written, Code::kNotFound);
  const Result<Object> found =
      co_await context_.backend.store().Get(action.kind, action.target.key());
  co_return found ? found->uid() != action.target.uid() : FailedWith(found, Code::kNotFound);
}

}  // namespace heliostat
