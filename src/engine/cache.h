#pragma once

#include <list>
#include <map>
#include <set>

#include "plan/controller.h"
#include "store/informer.h"

namespace heliostat {

// Holds the objects that the controllers watch, and works out which objects each change concerns.
class Cache {
 public:
  using Enqueue = std::function<void(const Controller&, const Key&)>;

  // With no `namespaces`, all are watched. `on_listed` gets each object that exists when its kind
  // is first served, and `enqueue` each that a later change concerns.
  Cache(EventLoop& loop, ObjectStore& store, Strings namespaces, const Settings& settings,
        Enqueue on_listed, Enqueue enqueue);

  // The controllers whose feature gates are not off.
  const std::vector<const Controller*>& controllers() const { return controllers_; }
  // A kind is served in a namespace once it and its required watches have been listed there, and
  // every other kind has been listed or has proved impossible to list.
  bool Serves(Kind kind, const std::string& ns) const {
    return served_.contains({"", kind}) || served_.contains({ns, kind});
  }
  bool serves_any() const { return !served_.empty(); }
  // Whether every kind is served in every namespace, or is off there.
  bool synced() const;
  // Whether a kind that is not off is held up by a failure to list or watch.
  bool is_stuck() const;

  Object Find(Kind kind, const Key& key) const;
  CachedObject FindCached(Kind kind, const Key& key) const;
  // An empty `ns` stands for all namespaces. The objects stay compressed, since they may be many.
  std::vector<CachedObject> ListCached(Kind kind, const std::string& ns = "") const;
  // Names the objects of a controller's kind, except those that it calls finished.
  const std::set<Key>& unfinished(Kind kind) const { return unfinished_.at(kind); }
  // Returns what a planner can know of `self` without asking Ray.
  World WorldOf(const Object& self) const;

  // These call Informer's methods. An object of a kind that cannot be listed is out of scope.
  bool Observe(Kind kind, const Object& object);
  void ObserveDeletion(Kind kind, const Object& object);

 private:
  using Where = std::pair<std::string, Kind>;  // An empty namespace stands for all.
  // Maps a namespace and a value to the names of the objects that have that value.
  using Index = std::map<Key, std::set<std::string>>;

  // `label` is as for World::list.
  Objects List(Kind kind, const std::string& ns, std::string_view label,
               const std::string& value) const;
  void ForEach(Kind kind, const std::string& ns,
               const std::function<void(const Key&, const CachedObject&)>& visit) const;
  void AddWatch(ObjectStore& store, const Watch& watch);
  bool IsOff(const Controller& controller, const std::string& ns) const;
  void OnSync(const Scope& scope, const Result<>& outcome);
  void OnChange(Kind kind, const Object& before, const Object& after);
  void EnqueueAffected(const Controller& controller, Kind kind, const Object& object);

  EventLoop& loop_;
  Time began_;
  Strings namespaces_;
  Enqueue on_listed_;
  Enqueue enqueue_;
  std::vector<const Controller*> controllers_;
  std::set<Kind> optional_;
  std::set<Kind> cluster_scoped_;
  std::set<Where> served_;
  std::set<Where> unlistable_;
  std::map<Where, Error> errors_;  // Holds the last failure of each list or watch.
  std::map<std::pair<Kind, std::string_view>, Index> by_label_;
  std::map<Kind, Index> by_index_value_;
  std::map<Kind, std::set<Key>> unfinished_;
  std::list<Informer> informers_;
};

}  // namespace heliostat
