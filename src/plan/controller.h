#pragma once

#include <set>
#include <span>

#include "plan/plan.h"
#include "plan/settings.h"
#include "plan/trim.h"

namespace heliostat {

// As an index_label, this stands for the object's name.
inline constexpr std::string_view kByName = "metadata.name";
// As an index_label, these stand for the cluster that a RayJob selects, and for the RayCronJob that
// it belongs to. They leave out finished jobs, of which there may be a great many.
inline constexpr std::string_view kBySelectedCluster = "spec.clusterSelector";
inline constexpr std::string_view kByCronJob = "metadata.ownerReferences";

// Returns the object's value for an index_label.
std::string IndexedValue(const Object& object, std::string_view index_label);

// Objects that the cache holds for a controller's plans.
struct Watch {
  Kind kind;
  std::string selector;
  // When a watched object changes, each object with this label among its `index_values` is
  // requeued.
  std::string_view index_label;
  // If set, plans can list the objects by that label, and do not run until the cache has them all.
  // Other kinds may prove impossible to list, and are then read one by one.
  bool is_required = false;
  Object (*trim)(const Object&) = TrimObject;
  std::function<bool(const Settings&)>
      is_needed;             // If this returns false, the kind is not watched.
  bool is_optional = false;  // If set, the lack of the kind, or of a right to it, is no warning.
  // If set, plans can list the objects by `index_label`, and find none if the cache cannot list
  // them.
  bool is_listed = false;
  // If set, an operator that is kept to some namespaces does not watch the kind.
  bool is_cluster_scoped = false;
};

// Names one object, or with a selector several, in the namespace of the planned object.
struct ObjectQuery {
  auto operator<=>(const ObjectQuery&) const = default;

  Kind kind;
  std::string name;
  std::string selector;
};

// Most plans can be made from a stale cache, because the next plan corrects them. One that cannot
// be undone, such as one that deletes a pod, has preconditions.
struct Preconditions {
  // The engine reads these objects from the API server, and then plans again.
  std::set<ObjectQuery> live_reads;
  // If the new plan has another decision, the engine repeats the reads, since they may be older
  // than the change that led to it.
  std::string decision;
  // The plan is put off while this object is being reconciled.
  std::optional<ObjectQuery> waits_for;
};

// Tells the engine all that it knows about one kind. docs/internals/tour.md says how to add one.
struct Controller {
  Kind kind;
  Plan (*plan)(const World&, const Settings&);
  Preconditions (*preconditions)(const World&, const Plan&);
  std::vector<Watch> owns;  // A change to one of these objects also requeues its owner.
  std::vector<Watch> watches;
  // By default, this is only the object's name. The first value finds the object's own children.
  Strings (*index_values)(const Object&) = nullptr;
  Object (*trim)(const Object&) = TrimObject;
  // Returns the names of the shipped code that must stay in the store for `world.self`.
  Strings (*shipments)(const World&) = nullptr;
  // Only the kind that runs drivers has this, and its attempts go into history. Returns whether the
  // status shows that Ray has known the driver.
  bool (*has_seen_driver)(const Object&) = nullptr;
  // Returns whether the object is only a record of the past. It then needs no shipped code, and at
  // start-up it is planned after all others.
  bool (*is_finished)(const Object&) = nullptr;
  // A kind with a gate is optional: it is off if the gate is false or RBAC forbids listing it.
  std::string_view feature_gate;
};

std::span<const Controller> Controllers();

}  // namespace heliostat
