// Fixtures for the planners' tests. Every snippet is the inside of a YAML flow mapping, such as
// "replicas: 2, suspend: true".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <gtest/gtest.h>

#include "api/job/status.h"
#include "plan/plan.h"
#include "plan/settings.h"

// Keeps these names apart from those of other folders' tests, which share one program.
namespace heliostat::inline plan_testing {

Json Yaml(std::string_view fields);

// Whether `actual` has at least these fields. A list must match item by item; null means absent.
testing::AssertionResult Has(JsonView actual, std::string_view fields);

// Merge patches to the parts of a small cluster: a head, and the group "g" with one worker.
struct Sketch {
  std::string_view metadata;
  std::string_view spec;
  std::string_view head;
  std::string_view group;
  std::string_view pod;  // Patches the pod spec of the head and of the worker.
  std::string_view ray;  // Patches the Ray container of the head and of the worker.
};

// The cluster is called "c" and the job "j", in the namespace "ns". The job is in HTTPMode, and
// takes `cluster.metadata` as its own.
Object SampleCluster(const Sketch& sketch = {});
Object SampleJob(std::string_view spec = "", const Sketch& cluster = {});

// The service is called "s", has the application "app", and takes `cluster.metadata` as its own.
Object SampleService(std::string_view spec = "", const Sketch& cluster = {});

// Returns all the objects that RenderChildren emits for Kubernetes.
JsonArray Rendered(Kind kind, const Object& manifest);

// Returns the capabilities of a backend that runs pods as local processes.
Capabilities Laptop();

// Stands in for the store, the kubelet, the engine and Ray. Nothing happens unless a test says so.
class Story : public testing::Test {
 protected:
  static constexpr Time kStart{Seconds(1'767'225'600)};  // 2026-01-01T00:00:00Z.

  Object Find(Kind kind, const std::string& name) const;
  Objects Pods() const;
  void Add(Kind kind, const Json& object);
  void AddJob(const Object& job) { Add(Kind::kRayJob, job.json()); }
  void Edit(Kind kind, const std::string& name, std::string_view patch);
  // The object lingers until `Sweep`.
  void Delete(Kind kind, const std::string& name);
  // Removes what is being deleted and has no finalizer, and starts to delete what that owned.
  void Sweep();

  void MakeReady(const std::string& pod);
  void MakeAllReady();
  // Advances the clock by `lifetime`, and fails the pod as if Ray had run for that long.
  void Crash(const std::string& pod, Duration lifetime = 1s);

  // These plan once, carry the plan out, and list its actions: "create Pod c-head-, ...".
  std::string Step(Kind kind, const Object& self);
  std::string StepCluster() { return Step(Kind::kRayCluster, cluster()); }
  std::string StepJob() { return Step(Kind::kRayJob, job()); }
  // These call StepJob after advancing the clock, or after Ray reports the driver's status.
  std::string StepJobAfter(Duration time);
  std::string StepJobOn(std::string_view driver_status);
  void TearDownAttempt();

  // The job's cluster if there is a job, and otherwise "c".
  Object cluster() const;
  Object head() const;
  Object job() const { return Find(Kind::kRayJob, "j"); }
  JobStatus status() const { return JobStatus::Read(job()["status"]); }
  // The job's state, with Ray's status and the reason if it has them: "Failed FAILED AppFailed".
  std::string State() const;

  // These advance a new job, or else the next attempt of the present one, as far as they say.
  void CreateCluster(const Object& new_job = {});
  void ReadyCluster(const Object& new_job = {});
  void ReadyToSubmit(const Object& new_job = {});
  void StartDriver(const Object& new_job = {});

  void RayLacksJob(std::string session = "session-1");
  void RaySays(std::string_view driver_status);

  Settings settings_;
  Time now_ = kStart;
  DriverReport report_;
  std::map<std::string, ServeReport> serve_reports_;  // By cluster.
  std::map<Topic, Json> answers_;                     // A lookup of any other topic fails.
  std::optional<ActionFailure> failure_;
  std::string notified_;
  Objects limit_ranges_;
  Object previous_;  // Becomes World::previous, which is empty after a restart.
  Plan plan_;        // The last plan that was made.
  int submissions_ = 0;

 private:
  void Perform(const Action& action);
  void Patch(Kind kind, const std::string& name, const Json& patch);

  std::map<std::pair<Kind, std::string>, Object> objects_;
  int64_t objects_made_ = 0;
  int64_t pods_made_ = 0;
};

}  // namespace heliostat::inline plan_testing
