#pragma once

#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>

#include "backend/mirror.h"
#include "plan/settings.h"

namespace heliostat {

// Every object that a plan may read, and which RayJob or RayCluster each change concerns.
class Cache {
 public:
  // `spaces` are the namespaces to watch, or none for all. `on_touched` gets each RayJob and
  // RayCluster that should be planned again, but none before all lists have arrived.
  Cache(EventLoop& loop, ObjectStore& store, const Strings& spaces, const Capabilities& can,
        std::function<void(Kind, const Key&)> on_touched);

  bool synced() const { return synced_; }
  // Why a list or a watch last failed.
  const std::string& last_complaint() const { return last_complaint_; }
  Object Find(Kind kind, const Key& key) const;
  Objects PodsOf(const Key& cluster) const;
  Objects All(Kind kind) const;

  // As for Mirror.
  bool Note(Kind kind, const Object& object);
  void NoteGone(Kind kind, const Object& object);

 private:
  void Watch(EventLoop& loop, ObjectStore& store, const Scope& scope);
  void OnChange(Kind kind, const Object& before, const Object& after);
  void OnSync(const Scope& scope, const Result<>& outcome);
  void Index(Kind kind, const Object& object, bool present);
  void TouchThoseConcerned(Kind kind, const Object& object);

  std::function<void(Kind, const Key&)> on_touched_;
  bool synced_ = false;
  std::string last_complaint_;
  // The names of the pods, and of the jobs, that belong to each cluster name.
  std::map<Key, std::set<std::string>> pods_of_;
  std::map<Key, std::set<std::string>> jobs_of_;
  std::list<Mirror> mirrors_;
};

}  // namespace heliostat
