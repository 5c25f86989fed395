#pragma once

#include <string>

#include "client/target.h"

namespace heliostat {

// The facts about a cluster that an installation depends on, which the chart finds in _site.tpl.
// The defaults apply when the cluster is not contacted.
struct Site {
  // `ns` is the operator's namespace.
  static Async<Site> Survey(Target& target, std::string ns);

  bool has_admission_policies = true;
  bool has_storage = false;  // A default storage class, or the claim of an earlier installation.
  bool is_openshift = false;
  // On GKE, system:authenticated is everyone who has a Google account.
  std::string everyone = "system:serviceaccounts";
};

Async<bool> HasDefaultStorageClass(ObjectStore& store);

}  // namespace heliostat
