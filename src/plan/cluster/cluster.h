#pragma once

#include <optional>
#include <string>

#include "api/cluster/spec.h"
#include "api/core/endpoint.h"
#include "api/core/object.h"
#include "plan/settings.h"

namespace heliostat {

// A RayCluster as this backend will run it, with the names of its parts.
// `operator_settings` must outlive it.
struct Cluster {
  Cluster(Object cluster, const Settings& operator_settings, Objects ranges = {});

  // Makes an object of this cluster's.
  Json NewChild(Kind kind, const std::string& child_name, const StringMap& labels) const;
  // KubeRay's labels for what is not a pod.
  StringMap ChildLabels() const;
  // What selects the head.
  StringMap HeadLabels() const;

  std::string HeadServiceName() const;
  std::string HeadHost() const;
  std::string HeadlessServiceName() const { return name + "-headless"; }
  // Also the name of the token's Secret, and of the autoscaler's role and account.
  std::string ShortName() const;
  // Empty if Ray asks for no token.
  std::string TokenSecretName() const;

  // Shell text, as all of `rayStartParams` is.
  std::string GcsPort() const;
  int DashboardPort() const;
  // Host and port, as a RayJob's `dashboardURL` has them.
  std::string DashboardAddress() const;
  // Nothing unless `head` has an address and is running.
  std::optional<Endpoint> DashboardOn(const Object& head) const;

  Object object;
  std::string name;
  const Settings& settings;
  ClusterSpec spec;
  Objects limit_ranges;  // Those of its namespace.
};

// The key of Ray's token in its Secret.
inline constexpr std::string_view kTokenKey = "auth_token";
std::string TokenIn(const Object& secret);

// The last `limit` characters of a name, starting with a letter.
std::string NameTail(std::string_view name, size_t limit);
std::string Identifier(std::string_view owner_name, std::string_view node_type);

// The oldest head that is not on its way out, or else one that is.
Object FindHead(const Objects& pods);

}  // namespace heliostat
