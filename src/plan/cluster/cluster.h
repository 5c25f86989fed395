#pragma once

#include <optional>
#include <string>

#include "api/cluster/spec.h"
#include "api/core/endpoint.h"
#include "api/core/object.h"
#include "plan/settings.h"

namespace heliostat {

// A RayCluster adjusted to the backend's capabilities, with the names of its child objects.
// `operator_settings` must outlive this object.
struct Cluster {
  Cluster(Object cluster, const Settings& operator_settings, Objects ranges = {});

  // Returns a new object that has this cluster as its controller.
  Json NewChild(Kind kind, const std::string& child_name, const StringMap& labels) const;
  // Returns the labels that KubeRay puts on a cluster's child objects.
  StringMap ChildLabels() const;
  // Returns the labels that select the head pod.
  StringMap HeadLabels() const;

  std::string HeadServiceName() const;
  std::string HeadHost() const;
  std::string HeadlessServiceName() const { return name + "-headless"; }
  // Names the autoscaler's Role and ServiceAccount, and by default the token's Secret.
  std::string ShortName() const;
  // Names the Secret with a token that Ray accepts. Returns "" unless token authentication is on.
  std::string TokenSecretName() const;

  // The result is shell text, like every value in `rayStartParams`.
  std::string GcsPort() const;
  int DashboardPort() const;
  // Returns host:port, the form of a RayJob's `dashboardURL`.
  std::string DashboardAddress() const;
  // Returns nullopt unless `head` is running and has an IP address.
  std::optional<Endpoint> DashboardOn(const Object& head) const;

  Object object;
  std::string name;
  const Settings& settings;
  ClusterSpec spec;
  Objects limit_ranges;  // The LimitRanges of the cluster's namespace.
};

// The key of Ray's token in its Secret.
inline constexpr std::string_view kTokenKey = "auth_token";
// With enableK8sTokenAuth, the Secret has this type and key, and Kubernetes fills it in.
inline constexpr std::string_view kAccountTokenType = "kubernetes.io/service-account-token";
inline constexpr std::string_view kAccountTokenKey = "token";
std::string TokenIn(const Object& secret);

// Returns the last `limit` characters of `name`, with the first replaced if it is not a letter.
std::string NameTail(std::string_view name, size_t limit);
std::string Identifier(std::string_view owner_name, std::string_view node_type);

// Returns the oldest head pod, preferring those that are not terminating.
Object FindHead(const Objects& pods);

}  // namespace heliostat
