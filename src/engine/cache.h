#pragma once

#include <functional>
#include <list>
#include <map>
#include <set>
#include <string>

#include "plan/settings.h"
#include "store/informer.h"

namespace heliostat {

// Every object that a plan may read, and which RayJob or RayCluster each change concerns.
class Cache {
 public:
  // `namespaces` are the namespaces to watch, or none for all. `on_touched` gets each RayJob and
  // RayCluster that should be planned again, once its namespace is served.
  Cache(EventLoop& loop, ObjectStore& store, const Strings& namespaces, const Capabilities& can,
        std::function<void(Kind, const Key&)> on_touched);

  // A namespace is served once its clusters and pods have been listed, and every other kind has
  // been listed or has proved impossible to list.
  bool Serves(const std::string& ns) const { return served_.contains("") || served_.contains(ns); }
  bool serves_any() const { return !served_.empty(); }
  // Whether every namespace is served, with its jobs.
  bool synced() const;
  // Whether the last try to list or watch jobs, clusters or pods has failed.
  bool is_stuck() const;
  Object Find(Kind kind, const Key& key) const;
  Objects PodsOf(const Key& cluster) const;
  Objects All(Kind kind) const;
  Objects AllIn(Kind kind, const std::string& ns) const;

  // As for Informer. An object of a kind that cannot be listed is out of scope.
  bool Observe(Kind kind, const Object& object);
  void ObserveDeletion(Kind kind, const Object& object);

 private:
  void Watch(ObjectStore& store, const Scope& scope);
  void OnChange(Kind kind, const Object& before, const Object& after);
  void OnSync(const Scope& scope, const Result<>& outcome);
  void Complain(const Scope& scope, const Error& error);
  void Index(Kind kind, const Object& object, bool present);
  void TouchThoseConcerned(Kind kind, const Object& object);

  EventLoop& loop_;
  Time began_;
  std::function<void(Kind, const Key&)> on_touched_;
  // In these three, the empty namespace stands for all.
  std::set<std::string> served_;
  std::set<std::pair<std::string, Kind>> unlisted_;
  std::map<std::pair<std::string, Kind>, std::string> complaints_;
  // The names of the pods, and of the jobs, that belong to each cluster name.
  std::map<Key, std::set<std::string>> pods_of_;
  std::map<Key, std::set<std::string>> jobs_of_;
  std::list<Informer> informers_;
};

}  // namespace heliostat
