// The parts of the RBAC objects that a cluster owns.
#pragma once

#include "plan/cluster/cluster.h"

namespace heliostat {

// `verbs` are separated by spaces.
Json PolicyRule(const std::string& group, const std::string& resource, std::string_view verbs);

// Builds a RoleBinding that gives the Role `role` to a service account of the cluster's namespace.
Json BuildRoleBinding(const Cluster& cluster, const std::string& name, const std::string& role,
                      const std::string& account);

}  // namespace heliostat
