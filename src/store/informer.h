#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/async/event_loop.h"
#include "base/async/task_group.h"
#include "store/object_store.h"
#include "store/scope_filter.h"

namespace heliostat {

// A copy of one scope, kept current by listing and then watching for as long as it exists.
// It can be told of its owner's writes, and then never goes back behind them.
class Informer {
 public:
  struct Hooks {
    // `before` is no object for one that is new, and `after` for one that is gone.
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
  const std::map<Key, Object>& objects() const { return objects_; }
  Object Find(const Key& key) const;

  // Takes the result of a write or a read. Returns whether the object is in scope.
  bool Observe(const Object& object);
  void ObserveDeletion(const Object& object);

 private:
  // An object that we know is gone, before the watch does.
  struct Tombstone {
    std::string uid;
    int64_t version = 0;  // Whatever had its name up to this version is gone too.
    Time created;
  };

  Task<> KeepCurrent();
  Async<> Relist();
  void Apply(const Change& change);
  // Unless something newer is there already.
  void Put(const Object& trimmed);
  void Erase(const Key& key);
  bool HasTombstone(const Object& object) const;
  // The watch should have confirmed it by now, so whatever said that it was gone may have erred.
  bool IsOverdue(const Tombstone& tombstone) const {
    return loop_.Now() - tombstone.created > 1min;
  }
  Object Trim(const Object& object) const { return hooks_.trim ? hooks_.trim(object) : object; }

  EventLoop& loop_;
  ObjectStore& store_;
  Scope scope_;
  ScopeFilter filter_;
  Hooks hooks_;
  std::map<Key, Object> objects_;
  std::map<Key, Tombstone> tombstones_;
  int64_t position_ = 0;  // Every change up to this version has been seen.
  bool synced_ = false;
  TaskGroup task_;
};

}  // namespace heliostat
