// Converts between the v1 messages of KubeRay's API server and the objects of Kubernetes and Ray.
#pragma once

#include "api/core/object.h"
#include "api/diagnosis.h"
#include "api/field.h"
#include "base/error.h"
#include "base/json/json.h"
#include "http_api/kuberay/compute_template.h"

namespace heliostat {

// These convert variables and volumes between KubeRay's v1 messages and Kubernetes' types.

void AddEnvironment(JsonView environment, Json& container);
// Leaves out the variables that are named in `hidden`.
Json EnvironmentOf(JsonView container, const Strings& hidden);

Json ToVolume(JsonView volume);
Json ToMount(JsonView volume);
// Returns the volumes that `container` mounts.
Json VolumesOf(JsonView pod_spec, JsonView container);

// These convert between a RayCluster's spec and the `clusterSpec` of `owner`, which is a cluster or
// job message of KubeRay's v1 API.

void CheckClusterSpec(const Field& owner);
Strings TemplatesNamedIn(JsonView owner);

struct SpecOptions {
  Templates templates;  // Must hold every template in TemplatesNamedIn(owner).
  // Adds a `ray stop` preStop hook. In a local pod, that could stop the user's other Ray processes.
  bool stop_hook = true;
};
Json ToRayClusterSpec(JsonView owner, const SpecOptions& options);
Json FromRayClusterSpec(JsonView spec);

// These convert between the messages of KubeRay's v1 API and the objects of Ray's kinds.

// Only objects with this label can be seen through v1.
inline constexpr std::string_view kServedSelector =
    "app.kubernetes.io/managed-by=kuberay-apiserver";
bool IsServed(const Object& object);

void CheckCluster(const Field& message);
Json ToRayCluster(JsonView message, const SpecOptions& options);
Json FromRayCluster(const Object& cluster);

void CheckJob(const Field& message);
Json ToRayJob(JsonView message, const SpecOptions& options);
Json FromRayJob(const Object& job);

// CheckCluster also checks a service.
Json ToRayService(JsonView message, const SpecOptions& options);
Json FromRayService(const Object& service);

// These build items of a cluster message's `events`.
Json FromEvent(JsonView event);
Json FromDiagnosis(const Diagnosis& diagnosis, const Object& cluster, Time now);

// These convert between the submissions of KubeRay's v1 API and Ray's Jobs API.

// The request always has a submission id, so that a retry cannot start the job twice.
Result<Json> ToRayRequest(JsonView message);
Json FromRayRecord(JsonView record);

// Whether `id` can stand as one segment of a path.
bool IsSubmissionId(std::string_view id);

// Drops an incomplete UTF-8 character at the end, so that a later read starts with this text.
std::string_view WholeCharacters(std::string_view bytes);

}  // namespace heliostat
