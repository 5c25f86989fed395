#pragma once

#include <string>
#include <vector>

#include "cli/doctor/checks.h"
#include "cli/doctor/found_operator.h"
#include "client/target.h"

namespace heliostat {

// The operators that the caller can see.
struct OperatorSearch {
  // Takes a few seconds, since it waits to see Leases renewed.
  static Task<OperatorSearch> Run(Target& target);

  // Returns the operator that serves `ns`, or else one that should but is down, or else null.
  const FoundOperator* For(const std::string& ns) const;
  CheckResult Judge(const std::string& ns) const;

  std::vector<FoundOperator> operators;  // Those that are alive come first.
  bool saw_all_leases = false;
  bool saw_all_deployments = false;
};

}  // namespace heliostat
