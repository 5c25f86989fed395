#include "store/informer.h"

#include <algorithm>

#include "base/log.h"

namespace heliostat {
namespace {

// So few objects take too little memory to be worth compressing.
constexpr size_t kMostUncompressed = 64;
constexpr Duration kCompressionInterval = 50ms;

// An object that has been read is likely to be read again within a second. In a burst, so many are
// read in that time that they would double the memory that the operator needs.
Duration CompressionDelay(size_t uncompressed) {
  return uncompressed > 2 * kMostUncompressed ? 100ms : 1s;
}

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

CachedObject Informer::FindCached(const Key& key) const {
  const auto found = objects_.find(key);
  return found == objects_.end() ? CachedObject() : found->second;
}

Object Informer::Find(const Key& key) const {
  const CachedObject found = FindCached(key);
  if (found.is_compressed()) {
    found.Expand();
    CompressLater(key);
  }
  return found.Read();
}

void Informer::CompressLater(const Key& key) const {
  expanded_.emplace_back(loop_.Uptime(), key);
  if (expanded_.size() > kMostUncompressed && !compression_)
    compression_ = loop_.After(kCompressionInterval, [this] { CompressOldest(); });
}

void Informer::CompressOldest() const {
  compression_.reset();
  for (; expanded_.size() > kMostUncompressed; expanded_.pop_front()) {
    const auto& [since, key] = expanded_.front();
    if (loop_.Uptime() - since < CompressionDelay(expanded_.size())) {
      compression_ = loop_.After(kCompressionInterval, [this] { CompressOldest(); });
      break;
    }
    if (const CachedObject object = FindCached(key)) object.Compress();
  }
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
      must_list = FailedWith(outcome, Code::kExpired) || IsListDue();
    }
    if (!outcome && !FailedWith(outcome, Code::kExpired) && hooks_.on_sync) hooks_.on_sync(outcome);
    // A watch that ends at once, even without an error, must not be repeated in a tight loop.
    const bool is_permanent = !outcome && !FailedWith(outcome, Code::kUnavailable) &&
                              !FailedWith(outcome, Code::kExpired);
    failures = loop_.Now() - began < 1s ? failures + 1 : 0;
    if (failures > 0) co_await loop_.Sleep(Backoff(failures, 50ms, is_permanent ? 10s : 1s));
  }
}

// A watch can lose a change without a sign, as it does under load with etcd before 3.4.31 and
// 3.5.13. So the objects are listed again now and then, and less often if there are many.
bool Informer::IsListDue() const {
  const Duration interval = std::max<Duration>(5min, 30ms * objects_.size());
  return loop_.Uptime() - listed_at_ >= interval ||
         std::ranges::any_of(tombstones_,
                             [this](const auto& entry) { return IsOverdue(entry.second); });
}

Async<> Informer::Relist() {
  std::map<Key, CachedObject> listed;
  const Time began = loop_.Now();
  const auto add = [&](const Object& object) {
    const Key key = object.key();
    CachedObject& entry = listed[key] = FindCached(key);
    if (entry.version() == VersionOf(object) && entry.HasUid(object.uid())) return;
    if (entry && entry.version() < VersionOf(object) && VersionOf(object) <= position_)
      LogWarning("the watch of {} lost a change to {}/{}", InfoOf(scope_.kind).plural, key.ns,
                 key.name);
    entry = Trim(object);
    // The first list has nothing to replace, so it need not block the loop at its end.
    if (!synced_) Put(key, entry);
    if (listed.size() > kMostUncompressed) entry.Compress();
  };
  CO_TRY_ASSIGN(const std::string version, co_await store_.List(scope_, add));
  // A store that was wiped or restored counts again from a lower version.
  const bool rewound = VersionNumber(version) < position_;
  position_ = VersionNumber(version);
  std::erase_if(tombstones_, [&](const auto& entry) {
    const auto& [key, tombstone] = entry;
    const auto found = listed.find(key);
    const bool is_listed = found != listed.end() && found->second.HasUid(tombstone.uid);
    const bool list_decides = IsOverdue(tombstone) && tombstone.created < began;
    return rewound || list_decides || (tombstone.version <= position_ && !is_listed);
  });
  std::vector<Key> vanished;
  for (const auto& [key, object] : objects_) {
    if (rewound || (!listed.contains(key) && object.version() <= position_))
      vanished.push_back(key);
  }
  for (const Key& key : vanished) Erase(key);
  for (const auto& [key, object] : listed) Put(key, object);
  listed_at_ = loop_.Uptime();
  synced_ = true;
  co_return {};
}

void Informer::Apply(const Change& change) {
  const Object& object = change.object;
  const Key key = object.key();
  const int64_t version = VersionOf(object);
  position_ = std::max(position_, version);
  if (change.type == Change::Type::kDeleted) {
    const auto tombstone = tombstones_.find(key);
    if (tombstone != tombstones_.end() && tombstone->second.uid == object.uid())
      tombstones_.erase(tombstone);
    if (FindCached(key).version() <= version) Erase(key);
  } else if (change.type != Change::Type::kBookmark && FindCached(key).version() < version) {
    Put(key, Trim(object));
  }
}

bool Informer::Observe(const Object& object) {
  if (!filter_.Admits(object)) return false;
  // An older version is dropped, since the watch may have seen the object's deletion since.
  const Key key = object.key();
  if (VersionOf(object) > std::max(position_, FindCached(key).version())) Put(key, Trim(object));
  return true;
}

void Informer::ObserveDeletion(const Object& object) {
  const Key key = object.key();
  const CachedObject known = FindCached(key);
  const bool is_yet_to_come =
      filter_.Admits(object) && VersionOf(object) > std::max(position_, known.version());
  if (HasTombstone(key, CachedObject(object)) || (!known.HasUid(object.uid()) && !is_yet_to_come))
    return;
  tombstones_[key] = {object.uid(), VersionOf(object), loop_.Now()};
  Erase(key);
}

bool Informer::HasTombstone(const Key& key, const CachedObject& object) const {
  const auto tombstone = tombstones_.find(key);
  return tombstone != tombstones_.end() &&
         (object.HasUid(tombstone->second.uid) || object.version() <= tombstone->second.version);
}

void Informer::Put(const Key& key, const CachedObject& trimmed) {
  const CachedObject before = FindCached(key);
  if (HasTombstone(key, trimmed) || (before && before.version() >= trimmed.version())) return;
  objects_[key] = trimmed;
  if (!trimmed.is_compressed() && (!before || before.is_compressed())) CompressLater(key);
  if (hooks_.on_change) hooks_.on_change(before.Read(), trimmed.Read());
}

void Informer::Erase(const Key& key) {
  const CachedObject before = FindCached(key);
  if (objects_.erase(key) > 0 && hooks_.on_change) hooks_.on_change(before.Read(), Object());
}

}  // namespace heliostat
