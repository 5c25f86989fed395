#pragma once

#include <string>

#include "client/target.h"

namespace heliostat {

// What an installation has to suit. The chart's _site.tpl finds out the same. The defaults are for
// a cluster that cannot be seen.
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
