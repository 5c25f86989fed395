#include "engine/reconciler.h"

#include <algorithm>

#include "api/labels.h"
#include "base/encoding.h"
#include "base/json/merge_patch.h"
#include "base/log.h"
#include "plan/cluster/cluster.h"
#include "plan/cluster/plan.h"
#include "plan/job/plan.h"
#include "plan/trim.h"

namespace heliostat {
namespace {

// Of one object's requests, so that a huge cluster leaves room for the others.
constexpr size_t kMostInFlight = 8;
constexpr Duration kUnwatchedInterval = 30s;
constexpr Duration kPassPatience = 50ms;

World WorldOf(const Cache& cache, const Object& self, Time now) {
  const std::string ns = self.ns();
  return {.self = self,
          .find = [&cache, ns](Kind kind,
                               const std::string& name) { return cache.Find(kind, {ns, name}); },
          .pods_of = [&cache, ns](const std::string& name) { return cache.PodsOf({ns, name}); },
          .limit_ranges = cache.AllIn(Kind::kLimitRange, ns),
          .now = now};
}

Plan PlanFor(Kind kind, const World& world, const Settings& settings) {
  return kind == Kind::kRayJob ? PlanJob(world, settings) : PlanCluster(world, settings);
}

std::string_view EventVerb(Verb verb) {
  if (verb == Verb::kCreate) return "Create";
  return verb == Verb::kDelete ? "Delete" : "Update";
}

std::string VerdictOf(const Plan& plan) {
  const JsonView status = plan.status;
  return Format("{}/{}", status["jobDeploymentStatus"].Text(), status["failed"].ScalarText());
}

// Empty unless it creates one of the hosts of a replica.
std::string ReplicaOf(const Action& action) {
  return JsonView(action.body)["metadata"]["labels"][label::kReplicaName].Text();
}

// Replicas go one after another, so that a refusal leaves at most one of them partial.
bool AreAlike(const Action& a, const Action& b) {
  return a.verb == b.verb && a.subject == b.subject && ReplicaOf(a) == ReplicaOf(b);
}

// A refusal names the pod that would have been. With that name, each try would change the status.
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

Plan PlanFromCache(const Cache& cache, const Settings& settings, Kind kind, const Object& self,
                   Time now) {
  return PlanFor(kind, WorldOf(cache, self, now), settings);
}

Reconciler::~Reconciler() {
  if (kind_ == Kind::kRayJob) context_.poller.Ask(key_, {});
}

Task<std::optional<Time>> Reconciler::Reconcile() {
  Object self;
  Plan plan;
  const auto decide = [&]() -> Async<> {
    CO_TRY(co_await Refresh());
    CO_TRY_ASSIGN(plan, co_await PlanWithLiveReads(self));
    if (self.uid() != uid_) co_return {};
    Follow(self, plan.follow);
    if (kind_ == Kind::kRayJob) context_.poller.Ask(key_, plan.questions);
    CO_TRY_ASSIGN(const Object stored, co_await WriteMetadataAndStatus(self, plan));
    if (kind_ != Kind::kRayJob) co_return {};
    previous_ = stored.version() == self.version() ? self : TrimForPlans(kind_, stored);
    if (context_.recorder != nullptr) context_.recorder->Observe(previous_, plan.diagnosis);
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
  if (failure_) plan.RequeueAt(next_try_);
  if (!unwatched_.empty()) plan.RequeueAt(context_.loop.Now() + kUnwatchedInterval);
  co_return plan.requeue_at;
}

// Reads afresh whatever the cache cannot vouch for.
Async<> Reconciler::Refresh() {
  if (pods_in_doubt_) {
    CO_TRY(co_await RereadPods(key_.name));
    pods_in_doubt_ = false;
  }
  for (const auto& [name, object] : std::exchange(unwatched_, {})) {
    CO_TRY(co_await Reread(name.first, name.second));
  }
  co_return {};
}

// Plans again until all that the plan rests on has been read in this pass. `self` is what it saw.
Async<Plan> Reconciler::PlanWithLiveReads(Object& self) {
  std::set<LiveRead> confirmed;
  std::string verdict;
  while (true) {
    self = context_.cache.Find(kind_, key_);
    if (self.uid() != uid_) co_return Plan();
    if (watcher_ && self["status"]["jobStatus"].exists()) watcher_->NoteDriverWasSeen();
    Plan plan = PlanFor(kind_, BuildWorld(self), context_.settings);
    const std::string cluster = self["status"]["rayClusterName"].Text(key_.name);
    // The pass of a cluster that is gone may still be making pods.
    if (kind_ == Kind::kRayJob && ClosesAttempt(self, plan) &&
        context_.is_in_pass(Kind::kRayCluster, {key_.ns, cluster})) {
      co_return Plan{.follow = plan.follow, .requeue_at = context_.loop.Now() + kPassPatience};
    }
    // What was read for one verdict may be older than the news that led to another.
    if (std::exchange(verdict, VerdictOf(plan)) != VerdictOf(plan)) confirmed.clear();
    const size_t before = confirmed.size();
    for (const LiveRead& read : LiveReadsOf(kind_, self, plan, context_.cache)) {
      if (!confirmed.insert(read).second) continue;
      const auto& [kind, name] = read;
      CO_TRY(co_await (name.empty() ? RereadPods(cluster) : Reread(kind, name)));
    }
    if (confirmed.size() == before) co_return plan;
  }
}

// Lets plans see what the cache has missed.
Async<> Reconciler::Reread(Kind kind, std::string name) {
  const Object known = context_.cache.Find(kind, {key_.ns, name});
  const Result<Object> found = co_await context_.backend.store().Get(kind, {key_.ns, name});
  if (!found && !FailedWith(found, Code::kNotFound)) co_return Failure(found.error());
  if (known && (!found || found->uid() != known.uid())) context_.cache.ObserveDeletion(kind, known);
  if (found && !context_.cache.Observe(kind, *found)) unwatched_[{kind, std::move(name)}] = *found;
  co_return {};
}

Async<> Reconciler::RereadPods(std::string cluster) {
  const Scope scope{Kind::kPod, key_.ns, Format("{}={}", label::kCluster, cluster)};
  CO_TRY(co_await context_.backend.store().List(
      scope, [this](const Object& pod) { context_.cache.Observe(Kind::kPod, pod); }));
  co_return {};
}

World Reconciler::BuildWorld(const Object& self) const {
  World world = WorldOf(context_.cache, self, context_.loop.Now());
  if (!unwatched_.empty()) {
    world.find = [this, cached = std::move(world.find)](Kind kind, const std::string& name) {
      const auto found = unwatched_.find({kind, name});
      return found == unwatched_.end() ? cached(kind, name) : found->second;
    };
  }
  world.previous = previous_;
  world.answers = [this](const Question& question) { return context_.poller.Find(question); };
  world.failure = watcher_ && watcher_->failure() ? watcher_->failure() : failure_;
  if (watcher_) world.driver = watcher_->report();
  return world;
}

void Reconciler::Follow(const Object& self, const std::optional<DriverAddress>& address) {
  if (watcher_ && watcher_->address() == address) return;
  watcher_.reset();
  if (!address) return;
  watcher_ = std::make_unique<DriverWatcher>(context_.loop, context_.backend, context_.cache,
                                             context_.archive, context_.poll_rate, self, *address,
                                             [this] { context_.enqueue(kind_, key_); });
}

// Each write names the version that the plan saw, so a plan made from a stale copy goes no further.
Async<Object> Reconciler::WriteMetadataAndStatus(Object self, const Plan& plan) {
  ObjectStore& store = context_.backend.store();
  if (!plan.metadata.is_null()) {
    Json patch = JsonObject{{"metadata", plan.metadata}};
    At(patch, {"metadata", "resourceVersion"}) = self.version();
    CO_TRY_ASSIGN(self,
                  co_await WriteThroughCache(self, store.Patch(kind_, key_, std::move(patch))));
  }
  if (plan.status.is_null()) co_return self;
  JsonObject changes = MergeDiff(self["status"], plan.status);
  if (changes.empty()) co_return self;
  Json patch = JsonObject{{"status", std::move(changes)}};
  At(patch, {"metadata", "resourceVersion"}) = self.version();
  co_return co_await WriteThroughCache(self, store.PatchStatus(kind_, key_, std::move(patch)));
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
    if (failed_before && context_.loop.Now() < next_try_) co_return;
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
  if (failure.has_value() != failure_.has_value()) context_.enqueue(kind_, key_);
  if (failure && !failure_ && failure->error.code != Code::kConflict) {
    context_.record({kind_, self, true,
                     Format("FailedTo{}{}", EventVerb(failure->verb), failure->subject),
                     failure->error.message});
  }
  if (failure) {
    // A quota or a missing account may be mended at any moment, and no watch would tell us.
    const Duration longest = failure->error.code == Code::kDenied ? 1s : 10s;
    next_try_ = context_.loop.Now() + Backoff(++action_failures_, 50ms, longest);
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
  const std::string purpose = ReplicaOf(action).empty() ? "" : Format(" ({})", action.reason);
  const Result<Object> written = co_await Write(action);
  if (FailedWith(written, Code::kAlreadyExists) && !name.empty()) {
    CO_TRY(co_await Reread(action.kind, name));
    if (!unwatched_.empty()) context_.enqueue(kind_, key_);
    co_return {};
  }
  const bool is_gone = co_await IsGone(action, written);
  if (is_gone || (written && !*written)) context_.cache.ObserveDeletion(action.kind, action.target);
  if (action.verb == Verb::kDelete && unwatched_.contains({action.kind, name}))
    context_.enqueue(kind_, key_);
  if (is_gone) co_return {};
  if (!written) {
    pods_in_doubt_ |= action.kind == Kind::kPod && FailedWith(written, Code::kUnavailable);
    co_return Fail(written.error().code, "Cannot {} {}{}: {}", Lower(EventVerb(action.verb)),
                   NameOf(action.kind), purpose,
                   WithoutGeneratedName(written.error().message, stem));
  }
  if (*written && !context_.cache.Observe(action.kind, *written) && !name.empty()) {
    unwatched_[{action.kind, name}] = *written;
    context_.enqueue(kind_, key_);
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
  if (action.verb == Verb::kPatch)
    return store.Patch(action.kind, action.target.key(), std::move(action.body));
  if (action.kind == Kind::kSecret)
    At(action.body, {"data", kTokenKey}) = Base64(Base64(RandomBytes(32)));
  return store.Create(action.kind, std::move(action.body));
}

// A conflict may mean that another has the target's name, or only that the server was busy.
Task<bool> Reconciler::IsGone(const Action& action, const Result<Object>& written) {
  if (!action.target) co_return false;
  if (action.verb != Verb::kDelete || !FailedWith(written, Code::kConflict))
    co_return FailedWith(written, Code::kNotFound);
  const Result<Object> found =
      co_await context_.backend.store().Get(action.kind, action.target.key());
  co_return found ? found->uid() != action.target.uid() : FailedWith(found, Code::kNotFound);
}

}  // namespace heliostat
