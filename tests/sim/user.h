#pragma once

#include <string>

#include "sim/model_ray.h"
#include "sim/stage.h"

namespace heliostat::sim {

// Whoever edits the manifests: a person, a queue or Ray's autoscaler. It makes the scenario's
// objects, and submits for a job in InteractiveMode.
class User {
 public:
  User(Stage& stage, ModelRay& ray);

  Object job() const { return stage_.store.Find(Kind::kRayJob, kJobKey); }
  // The shared one, or the job's, or one of the service's.
  Object cluster() const;

  void Suspend(bool on);
  void Stop();
  // In a way that should change nothing.
  void EditJob();
  void DeleteJob();
  void ReuseJobName();
  void AddJob(bool is_urgent);
  void StopAnyJob();
  void DeleteAnyJob();
  // Starts a driver on the shared cluster, as a notebook would.
  void StartOwnDriver();

  void SuspendSchedule(bool on);
  void DeleteNewestJob();
  // Edits the service's rayClusterConfig, or the import path of its application, or both at once.
  void EditService(bool needs_new_cluster, std::string_view import_path = "");
  void UndoServiceEdit();
  void DeleteService();
  // The shared one is made again.
  void DeleteCluster();
  void Scale(int64_t change, const std::string& worker_to_delete = "");

 private:
  void CreateJob();
  Object AnyJob();
  Task<> CreateJobOnceGone();
  Task<> SubmitByHand(Object waiting);
  void PatchJob(std::initializer_list<std::string_view> path, Json value);

  Stage& stage_;
  ModelRay& ray_;
  int64_t jobs_made_ = 0;
  int64_t service_edits_ = 0;
  Json earlier_service_spec_;
  bool was_waiting_ = false;
  TaskGroup errands_;
};

}  // namespace heliostat::sim
