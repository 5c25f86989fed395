#include "sim/faulty_store.h"

#include <deque>

namespace heliostat::sim {
namespace {

// The operator asks the real API server to end each watch after this time.
constexpr Duration kWatchTime = 60s;

}  // namespace

Async<Object> FaultyStore::Get(Kind kind, Key key) {
  co_await wire_.Travel();
  Result<Object> found = co_await stage_.store.Get(kind, std::move(key));
  co_await wire_.Travel();
  if (ReadFails()) co_return Fail(Code::kUnavailable, "connection reset");
  co_return found;
}

Async<std::string> FaultyStore::List(Scope scope, std::function<void(Object)> on_object) {
  co_await wire_.Travel();
  Objects objects;
  Result<std::string> version = co_await stage_.store.List(
      std::move(scope), [&](Object object) { objects.push_back(std::move(object)); });
  co_await wire_.Travel();
  if (ReadFails()) co_return Fail(Code::kUnavailable, "connection reset");
  for (Object& object : objects) on_object(std::move(object));
  co_return version;
}

Async<> FaultyStore::Watch(Scope scope, std::string since, std::function<void(Change)> on_change) {
  std::deque<std::pair<Time, Change>> under_way;
  Signal sent(stage_.loop);
  Result<> end;
  const auto send = [&]() -> Task<> {
    end = co_await stage_.store.Watch(scope, since, [&](Change change) {
      Traffic& traffic = wire_.traffic();
      if (stage_.now() < traffic.losing_until[scope.kind])
        traffic.lost_versions.insert(change.object.version());
      if (traffic.lost_versions.contains(change.object.version())) return;
      under_way.emplace_back(stage_.now() + stage_.dice.UpTo(stage_.weather.watch_lag),
                             std::move(change));
      sent.Notify();
    });
    sent.Notify();
  };
  TaskGroup server;
  server.Spawn(send());
  const Time last = stage_.now() + kWatchTime;
  while (end && (stage_.now() < last || !under_way.empty())) {
    if (under_way.empty()) {
      co_await sent.Wait(last - stage_.now());
      continue;
    }
    const Time due = std::max(under_way.front().first, wire_.traffic().stalled_until[scope.kind]);
    if (stage_.now() < due) {
      co_await stage_.loop.Sleep(due - stage_.now());
    } else if (ReadFails()) {
      stage_.Trace("the watch of {} breaks", InfoOf(scope.kind).plural);
      co_return Fail(stage_.dice.Pick({Code::kExpired, Code::kUnavailable}), "the watch broke");
    } else {
      on_change(std::move(under_way.front().second));
      under_way.pop_front();
    }
  }
  co_return end;
}

Async<Object> FaultyStore::Write(std::string_view verb, Kind kind, const Key& key,
                                 Async<Object> write) {
  std::string what = stage_.is_tracing() ? Format("{} {} {}", verb, NameOf(kind), key.name) : "";
  return wire_.Write<Object>(std::move(what), std::move(write),
                             Failure(Error{Code::kConflict, "try again"}));
}

Async<Object> FaultyStore::Create(Kind kind, Json object) {
  return Write("create", kind, {}, JudgedCreate(kind, std::move(object)));
}

Async<Object> FaultyStore::Replace(Kind kind, Json object) {
  return Write("replace", kind, {}, stage_.store.Replace(kind, std::move(object)));
}

Async<Object> FaultyStore::Patch(Kind kind, Key key, Json patch) {
  return Write("patch", kind, key, stage_.store.Patch(kind, key, std::move(patch)));
}

Async<Object> FaultyStore::PatchStatus(Kind kind, Key key, Json patch) {
  if (kind == Kind::kRayCronJob && stage_.now() < stage_.cron_status_refused_until)
    co_return Fail(Code::kDenied, "forbidden");
  co_return co_await Write("set the status of", kind, key,
                           stage_.store.PatchStatus(kind, key, std::move(patch)));
}

Async<Object> FaultyStore::Delete(Kind kind, Key key, std::string uid) {
  return Write("delete", kind, key, JudgedDelete(kind, key, std::move(uid)));
}

Async<Object> FaultyStore::JudgedCreate(Kind kind, Json object) {
  Result<Object> created = co_await stage_.store.Create(kind, std::move(object));
  if (created && kind == Kind::kPod) referee_.JudgeNewPod(*created);
  co_return created;
}

Async<Object> FaultyStore::JudgedDelete(Kind kind, Key key, std::string uid) {
  const Object target = stage_.store.Find(kind, key);
  if (target && !target.is_deleting() && (uid.empty() || uid == target.uid())) {
    referee_.JudgeDeletion(kind, target);
  }
  co_return co_await stage_.store.Delete(kind, std::move(key), std::move(uid));
}

}  // namespace heliostat::sim
