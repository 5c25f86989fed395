#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/cluster/cluster.h"
#include "plan/plan.h"

namespace heliostat {

// Plans objects that must exist, and be this cluster's, before any pod of it is created. The
// constructor's arguments must outlive this object.
struct Prerequisites {
  Prerequisites(const Cluster& of_cluster, const World& observed)
      : cluster(of_cluster), world(observed) {}

  // Returns the object that `creation` names if it exists, and belongs to the cluster, its owner or
  // nobody. Otherwise the pods must wait: for the creation, which this adds, or for the object to
  // go.
  Object Obtain(const Action& creation);
  // Keeps the fields of `existing`'s spec equal to those that `creation` sets, and removes those of
  // the space-separated `optional_fields` that it does not set. It also adopts the object.
  void Update(const Object& existing, const Action& creation,
              std::string_view optional_fields = "");
  // Holds the pods, because `existing` has a name that the cluster needs.
  void WaitFor(Kind kind, const Object& existing);
  // Deletes the cluster's own objects of this kind whose names are not `wanted`.
  void DeleteOthers(Kind kind, const Strings& wanted);

  const Cluster& cluster;
  const World& world;
  std::vector<Action> actions;
  bool are_met = true;
  std::optional<ActionFailure> obstacle;  // Says what the pods wait for, if that may take long.
};

}  // namespace heliostat
