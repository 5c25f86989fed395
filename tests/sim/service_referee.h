#pragma once

#include "sim/model_serve.h"

namespace heliostat::sim {

// Checks the promises of a RayService. Like Referee, it uses nothing from the planners.
class ServiceReferee {
 public:
  ServiceReferee(Stage& stage, ModelServe& serve);

  // What may excuse the operator.
  void NoteHarm(const std::string& cluster) { harmed_.insert(cluster); }
  void NoteTwoLeaders() { had_two_leaders_ = true; }

  // For a run that has come to rest: the service runs its spec, or says why it does not.
  void JudgeRest();
  // Returns text such as "Complete on cluster 2 of 3".
  std::string Ending() const;

 private:
  Object service() const { return stage_.store.Find(Kind::kRayService, kServiceKey); }
  // Returns the clusters to which a new connection can go.
  std::set<std::string> ClustersWithTraffic() const;
  bool IsGoingDown() const;
  // Whether the message names something that only the user can mend.
  bool NamesTheCause(std::string_view message, JsonView application) const;
  void JudgeTraffic();
  void JudgeCluster(const Change& change);
  void JudgeCapacity(const Object& service);

  Stage& stage_;
  ModelServe& serve_;
  Strings clusters_made_;
  std::set<std::string> had_traffic_;
  std::set<std::string> harmed_;
  std::set<std::string> serving_;
  bool had_two_leaders_ = false;
};

}  // namespace heliostat::sim
