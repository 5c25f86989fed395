// What a planner knows, and what it decides.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/core/object.h"
#include "api/diagnosis.h"
#include "api/labels.h"
#include "api/notification.h"
#include "base/error.h"
#include "plan/diagnosis/question.h"
#include "plan/job/driver.h"
#include "plan/service/serve.h"

namespace heliostat {

enum class Verb : uint8_t { kCreate, kDelete, kPatch, kSubmit, kStop };

enum class SecretContent : uint8_t { kNone, kToken, kAuthority, kClientCertificate, kCopy };

struct Action {
  static Action Create(Kind kind, Json object, std::string subject, std::string reason);
  static Action Delete(Kind kind, Object target, std::string subject, std::string reason);
  static Action Patch(Kind kind, Object target, Json patch, std::string subject,
                      std::string reason);

  // Returns text such as "create Pod x-head-: the cluster has no head".
  std::string ToString() const;

  Verb verb = Verb::kCreate;
  Kind kind = Kind::kRayJob;
  Object target;        // The object to delete or patch.
  Json body;            // The new object, the merge patch, or the request to Ray.
  std::string subject;  // KubeRay's word for the object in events, such as "HeadPod".
  std::string reason;
  // For a creation: a merge patch with the fields that Plan::Apply keeps up to date afterwards.
  Json updates;
  // For the creation of a Secret: what the engine generates for it, since plans are not random.
  SecretContent content = SecretContent::kNone;
  std::string source;  // Names the Secret of the signing CA, or the Secret to copy.
  // For the creation of a host of a multi-host replica: the replica's name. The engine creates one
  // replica at a time, so that a refusal leaves at most one of them partial.
  std::string replica;
};

// The action that failed last, which the next plan may report.
struct ActionFailure {
  Verb verb = Verb::kCreate;
  std::string subject;
  Error error;
  std::string replica;
};

// A Kubernetes event about the planned object. The engine does not repeat the last one.
struct Warning {
  bool operator==(const Warning&) const = default;

  std::string reason;
  std::string message;
};

// What a planner knows. Any of it may be out of date.
struct World {
  Objects pods_of(const std::string& cluster) const {
    return list(Kind::kPod, label::kCluster, cluster);
  }
  Objects limit_ranges() const { return list(Kind::kLimitRange, "", ""); }

  Object self;
  Object previous;  // A job as its last plan left it, if this process made that plan.
  // Both functions look in the namespace of `self`, unless the kind is cluster-scoped. `label` is
  // the index_label of a required or listed watch, or empty for all the objects of the kind.
  std::function<Object(Kind kind, const std::string& name)> find;
  std::function<Objects(Kind kind, std::string_view label, const std::string& value)> list;
  Answers answers;  // Is unset where no evidence is looked up.
  DriverReport driver;
  // Returns null until the cluster's head has been asked. Is unset where Ray is never asked.
  std::function<const ServeReport*(const std::string& cluster)> serve_report;
  std::optional<ActionFailure> failure;
  std::string notified;  // The id of the last plan's notification, once that has been delivered.
  Time now;
};

// The engine carries a plan out in the order of its fields, and stops at the first failure. So an
// action may rely on the metadata and the status having been stored.
struct Plan {
  // Adds `creation` if its object does not exist. If the object exists and is a child of
  // `world.self`, adds a patch for whichever of `creation.updates` differ.
  void Apply(const World& world, Action creation);
  // An empty value removes the annotation.
  void Annotate(const Object& self, std::string_view key, std::string_view value);
  void AddFinalizer(const Object& self, std::string_view finalizer);
  void RemoveFinalizer(const Object& self, std::string_view finalizer);
  void RequeueAt(Time time);
  // Asks for `message` to be sent, until an annotation of `world.self` records its delivery.
  void Notify(const World& world, Notification message);

  Json metadata;  // A merge patch for the planned object's own metadata, or null.
  Json status;    // Its whole new status, or null to leave it.
  // Set if the status only says how far a start has come, and no action relies on it. The engine
  // then puts the write off for a moment, since the next plan is likely to replace it.
  bool status_can_wait = false;
  std::vector<Warning> warnings;
  std::optional<Diagnosis> diagnosis;   // Goes into the job's history.
  std::vector<Question> questions;      // What to look up, for a better diagnosis.
  std::optional<DriverAddress> follow;  // The driver that the engine is to watch.
  std::vector<ServeGoal> serve;         // The clusters whose Serve it is to configure and watch.
  std::optional<Notification> notification;
  std::vector<Action> actions;
  std::optional<Time> requeue_at;  // When to plan again, even if nothing changes.
};

// How soon to requeue a plan that waits for another owner's child, whose changes do not requeue it.
inline constexpr Duration kUnwatchedWait = 5s;

}  // namespace heliostat
