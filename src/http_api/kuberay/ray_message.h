#pragma once

#include "api/core/object.h"
#include "api/diagnosis.h"
#include "http_api/kuberay/cluster_spec_message.h"

namespace heliostat {

// These convert between the messages of KubeRay's v1 API and RayClusters and RayJobs.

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

// These build items of a cluster message's `events`.
Json FromEvent(JsonView event);
Json FromDiagnosis(const Diagnosis& diagnosis, const Object& cluster, Time now);

}  // namespace heliostat
