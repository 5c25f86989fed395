#include "store/informer.h"

#include <algorithm>

namespace heliostat {
namespace {

int64_t VersionOf(const Object& object) { return VersionNumber(object.version()); }

ScopeFilter FilterOf(const Scope& scope) {
  Result<ScopeFilter> filter = ScopeFilter::Of(scope);
  CHECK(filter.has_value());
  return *std::move(filter);
}

}  // namespace

Informer::Informer(EventLoop& loop, ObjectStore& store, Scope scope, Hooks hooks)
    : loop_(loop),
      store_(store),
      scope_(std::move(scope)),
      filter_(FilterOf(scope_)),
      hooks_(std::move(hooks)) {
  task_.Spawn(KeepCurrent());
}

Object Informer::Find(const Key& key) const {
  const auto found = objects_.find(key);
  return found == objects_.end() ? Object() : found->second;
}

Task<> Informer::KeepCurrent() {
  co_await loop_.Sleep(0ms);
  bool must_list = true;
  int64_t failures = 0;
  while (true) {
    const Time began = loop_.Now();
    Result<> outcome;
    if (must_list) {
      outcome = co_await Relist();
      must_list = !outcome;
      if (outcome && hooks_.on_sync) hooks_.on_sync(outcome);
      if (outcome) continue;
    } else {
      outcome = co_await store_.Watch(scope_, std::to_string(position_),
                                      [this](const Change& change) { Apply(change); });
      must_list = FailedWith(outcome, Code::kExpired) ||
                  std::ranges::any_of(
                      tombstones_, [this](const auto& entry) { return IsOverdue(entry.second); });
    }
    if (!outcome && !FailedWith(outcome, Code::kExpired) && hooks_.on_sync) hooks_.on_sync(outcome);
    // A watch that ends at once, even without an error, must not be repeated in a tight loop.
    const bool is_permanent = !outcome && !FailedWith(outcome, Code::kUnavailable) &&
                              !FailedWith(outcome, Code::kExpired);
    failures = loop_.Now() - began < 1s ? failures + 1 : 0;
    if (failures > 0) co_await loop_.Sleep(Backoff(failures, 50ms, is_permanent ? 10s : 1s));
  }
}

Async<> Informer::Relist() {
  std::map<Key, Object> listed;
  const Time began = loop_.Now();
  CO_TRY_ASSIGN(const std::string version, co_await store_.List(scope_, [&](const Object& object) {
    const Object known = Find(object.key());
    const bool same = known && known.version() == object.version() && known.uid() == object.uid();
    listed[object.key()] = same ? known : Trim(object);
  }));
  // A store that was wiped or restored counts again from a lower version.
  const bool rewound = VersionNumber(version) < position_;
  position_ = VersionNumber(version);
  std::erase_if(tombstones_, [&](const auto& entry) {
    const auto& [key, tombstone] = entry;
    const auto found = listed.find(key);
    const bool is_listed = found != listed.end() && found->second.uid() == tombstone.uid;
    const bool list_decides = IsOverdue(tombstone) && tombstone.created < began;
    return rewound || list_decides || (tombstone.version <= position_ && !is_listed);
  });
  std::vector<Key> vanished;
  for (const auto& [key, object] : objects_) {
    if (rewound || (!listed.contains(key) && VersionOf(object) <= position_))
      vanished.push_back(key);
  }
  for (const Key& key : vanished) Erase(key);
  for (const auto& [key, object] : listed) Put(object);
  synced_ = true;
  co_return {};
}

void Informer::Apply(const Change& change) {
  const Object& object = change.object;
  position_ = std::max(position_, VersionOf(object));
  if (change.type == Change::Type::kDeleted) {
    const auto tombstone = tombstones_.find(object.key());
    if (tombstone != tombstones_.end() && tombstone->second.uid == object.uid())
      tombstones_.erase(tombstone);
    if (VersionOf(Find(object.key())) <= VersionOf(object)) Erase(object.key());
  } else if (change.type != Change::Type::kBookmark &&
             VersionOf(Find(object.key())) < VersionOf(object)) {
    Put(Trim(object));
  }
}

bool Informer::Observe(const Object& object) {
  if (!filter_.Admits(object)) return false;
  // An older version is dropped, since the watch may have seen the object's deletion since.
  if (VersionOf(object) > position_) Put(Trim(object));
  return true;
}

void Informer::ObserveDeletion(const Object& object) {
  const Object known = Find(object.key());
  const bool is_known = known && known.uid() == object.uid();
  const bool is_yet_to_come =
      filter_.Admits(object) && VersionOf(object) > std::max(position_, VersionOf(known));
  if (HasTombstone(object) || (!is_known && !is_yet_to_come)) return;
  tombstones_[object.key()] = {object.uid(), VersionOf(object), loop_.Now()};
  Erase(object.key());
}

bool Informer::HasTombstone(const Object& object) const {
  const auto tombstone = tombstones_.find(object.key());
  return tombstone != tombstones_.end() &&
         (object.uid() == tombstone->second.uid || VersionOf(object) <= tombstone->second.version);
}

void Informer::Put(const Object& trimmed) {
  const Key key = trimmed.key();
  if (HasTombstone(trimmed)) return;
  const Object before = Find(key);
  if (before && VersionOf(before) >= VersionOf(trimmed)) return;
  objects_[key] = trimmed;
  if (hooks_.on_change) hooks_.on_change(before, trimmed);
}

void Informer::Erase(const Key& key) {
  const Object before = Find(key);
  if (objects_.erase(key) > 0 && hooks_.on_change) hooks_.on_change(before, Object());
}

}  // namespace heliostat
