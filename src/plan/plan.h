// What a planner decides. The engine carries it out in the order of the fields, and stops at the
// first failure, so a plan may rely on its notes being stored before it acts.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/core/object.h"
#include "api/diagnosis.h"
#include "base/error.h"
#include "plan/diagnosis/question.h"
#include "plan/job/driver.h"

namespace heliostat {

enum class Verb : uint8_t { kCreate, kDelete, kPatch, kSubmit, kStop };

struct Action {
  static Action Create(Kind kind, Json object, std::string subject, std::string reason);
  static Action Delete(Kind kind, Object target, std::string subject, std::string reason);
  static Action Patch(Kind kind, Object target, Json patch, std::string subject,
                      std::string reason);

  // "create pod x-head-: the cluster has no head".
  std::string ToString() const;

  Verb verb = Verb::kCreate;
  Kind kind = Kind::kRayJob;
  Object target;        // What to delete or patch.
  Json body;            // The new object, the merge patch, or the request to Ray.
  std::string subject;  // KubeRay's word for it in events and conditions, such as "HeadPod".
  std::string reason;
};

// The action that failed last, which the next plan may report.
struct ActionFailure {
  Verb verb = Verb::kCreate;
  std::string subject;
  Error error;
};

// A Kubernetes event about the planned object. The engine does not repeat the last one.
struct Warning {
  bool operator==(const Warning&) const = default;

  std::string reason;
  std::string message;
};

struct Plan {
  // An empty value removes the annotation.
  void Annotate(const Object& self, std::string_view key, std::string_view value);
  void AddFinalizer(const Object& self, std::string_view finalizer);
  void RemoveFinalizer(const Object& self, std::string_view finalizer);
  void RequeueAt(Time time);

  Json metadata;  // A merge patch for the planned object's own metadata, or null.
  Json status;    // Its whole new status, or null to leave it.
  std::vector<Warning> warnings;
  std::optional<Diagnosis> diagnosis;   // Of a job, for its history.
  std::vector<Question> questions;      // What to look up, for a better diagnosis.
  std::optional<DriverAddress> follow;  // The driver to keep reporting on.
  std::vector<Action> actions;
  std::optional<Time> requeue_at;  // Even if nothing changes.
};

// How soon to look again at what is another's, since only its owner is told when it changes.
inline constexpr Duration kUnwatchedWait = 5s;

// What a planner knows. Any of it may be out of date.
struct World {
  Object self;
  Object previous;  // As the last plan left `self`, if this process made one.
  // In the namespace of `self`.
  std::function<Object(Kind kind, const std::string& name)> find;
  std::function<Objects(const std::string& cluster_name)> pods_of;
  Objects limit_ranges;
  Answers answers;  // Unset where nothing is looked up.
  DriverReport driver;
  std::optional<ActionFailure> failure;
  Time now;
};

}  // namespace heliostat
