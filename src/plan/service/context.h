#pragma once

#include "api/field.h"
#include "api/service/spec.h"
#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// One of a service's clusters. Only the pending cluster may have a name and no object yet.
struct ServiceCluster {
  explicit operator bool() const { return !name.empty(); }

  // Whether traffic may ever have been sent to the cluster.
  bool has_served() const { return !object.Annotation(annotation::kServingSince).empty(); }
  std::optional<Time> replaced_at() const {
    return ParseTime(object.Annotation(annotation::kReplacedAt));
  }
  // Returns the ready pods whose proxies are healthy.
  Objects endpoints() const;
  // Whether Ray holds `config`, and runs each of its applications with all its replicas. A null
  // `config` stands for whatever Ray holds.
  bool Runs(const Json& config) const;

  std::string name;
  Object object;
  Objects pods;
  Object head;
  std::optional<ServeReport> report;  // Is unset until the present head has been asked.
  int64_t capacity = 100;             // Both are percentages.
  int64_t traffic = 100;
  std::optional<Time> last_move;  // When its share of the traffic last changed.
};

// Why the last upgrade was given up. It is tried again once the service is edited.
struct FailedUpgrade {
  std::string message;
  std::optional<Diagnosis> diagnosis;
};

// A RayService with its clusters, and the plan that is being made for it. The constructor's
// arguments must outlive it.
struct ServiceContext {
  ServiceContext(const World& observed, const Settings& operator_settings);

  // Returns the labels that mark an object as made for this service.
  StringMap OriginLabels() const;
  // Returns the objects of this kind that have those labels.
  Objects Children(Kind kind) const;
  // The RayCluster must exist.
  Cluster View(const ServiceCluster& cluster) const { return {cluster.object, settings}; }
  // Returns the clusters that are neither active nor pending.
  std::vector<ServiceCluster> Replaced() const;

  // Whether `cluster` is the one that is to run the service's present spec.
  bool IsLatest(const ServiceCluster& cluster) const;
  // Returns the request for the cluster's Serve API, or null if its config is not known.
  Json ConfigOf(const ServiceCluster& cluster) const;
  // Whether the cluster runs its config, and has an endpoint, as of the pods that are ready now.
  bool IsReadyForTraffic(const ServiceCluster& cluster) const;
  // Returns nothing while the cluster has no running head.
  std::optional<ServeGoal> GoalFor(const ServiceCluster& cluster) const;
  bool is_rolling_back() const { return active && pending && !IsLatest(pending); }

  const World& world;
  const Settings& settings;
  const Object& service;
  ServiceSpec spec;
  // Says what is wrong with the spec. While anything is, what runs is kept up but not changed.
  Problems problems;
  std::string revision_hash;
  std::optional<FailedUpgrade> failed_upgrade;
  bool has_timed_out = false;

  std::vector<ServiceCluster> clusters;  // Every RayCluster of the service, as it was observed.
  ServiceCluster active;
  ServiceCluster pending;
  Object serve_service;
  Object route;

  Plan plan;
  std::string awaited;  // What the upgrade waits for, if that is not one of its clusters.
};

}  // namespace heliostat
