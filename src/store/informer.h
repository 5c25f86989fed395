#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>

#include "base/async/event_loop.h"
#include "base/async/task_group.h"
#include "store/cached_object.h"
#include "store/object_store.h"
#include "store/scope_filter.h"

namespace heliostat {

// Caches the objects of one scope, by listing and then watching them, as client-go's informers do.
// It also takes the results of its owner's own writes, and never shows an older state after that.
// Once there are many objects, it compresses those that have not been read lately.
class Informer {
 public:
  struct Hooks {
    // `before` is empty for a new object, and `after` is empty for a deleted one.
    std::function<void(const Object& before, const Object& after)> on_change;
    // Called after each list, and each failure to list or watch.
    std::function<void(const Result<>&)> on_sync;
    // Keeps only the fields that will be read.
    std::function<Object(const Object&)> trim;
  };

  // No hook is called before this returns.
  Informer(EventLoop& loop, ObjectStore& store, Scope scope, Hooks hooks);

  const Scope& scope() const { return scope_; }
  // Whether the first list has arrived.
  bool synced() const { return synced_; }
  const std::map<Key, CachedObject>& objects() const { return objects_; }
  Object Find(const Key& key) const;
  // Unlike Find, this decompresses nothing.
  CachedObject FindCached(const Key& key) const;

  // Takes the result of a write or a read. Returns whether the object is in scope.
  bool Observe(const Object& object);
  void ObserveDeletion(const Object& object);

 private:
  // Marks an object that is known to be deleted, until the watch reports its deletion.
  struct Tombstone {
    std::string uid;
    int64_t version = 0;  // Earlier objects of that name, up to this version, are gone too.
    Time created;
  };

  Task<> KeepCurrent();
  Async<> Relist();
  bool IsListDue() const;
  void Apply(const Change& change);
  // Does nothing if the cache has a newer version.
  void Put(const Key& key, const CachedObject& trimmed);
  void Erase(const Key& key);
  bool HasTombstone(const Key& key, const CachedObject& object) const;
  // The watch should have confirmed the deletion by now, so the report of it may have been wrong.
  bool IsOverdue(const Tombstone& tombstone) const {
    return loop_.Now() - tombstone.created > 1min;
  }
  CachedObject Trim(const Object& object) const {
    return CachedObject(hooks_.trim ? hooks_.trim(object) : object);
  }
  void CompressLater(const Key& key) const;
  void CompressOldest() const;

  EventLoop& loop_;
  ObjectStore& store_;
  Scope scope_;
  ScopeFilter filter_;
  Hooks hooks_;
  std::map<Key, CachedObject> objects_;
  // Names the objects that are not compressed, with the uptime since which each has been so.
  mutable std::deque<std::pair<Duration, Key>> expanded_;
  mutable std::optional<Timer> compression_;
  std::map<Key, Tombstone> tombstones_;
  int64_t position_ = 0;  // Every change up to this version has been seen.
  Duration listed_at_{};  // An uptime.
  bool synced_ = false;
  TaskGroup task_;
};

}  // namespace heliostat
