// The checks of `heliostat doctor`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "backends/local/home.h"
#include "base/text.h"
#include "client/target.h"

namespace heliostat {

struct FoundOperator;

// The values go from best to worst.
enum class Health : uint8_t { kOk, kWarning, kProblem };

struct CheckResult {
  std::string check;  // Scripts rely on these names, which docs/reference/doctor.md lists.
  Health health = Health::kOk;
  std::string message;  // One line.
  std::string fix;      // Empty if all is well.
};

using CheckResults = std::vector<CheckResult>;

inline void Extend(CheckResults& results, const CheckResults& more) {
  results.insert(results.end(), more.begin(), more.end());
}

// Checks the config file, and the Pythons and folders that it names.
CheckResult ExamineConfig(const Home& home);
// Checks the Python that `run --python CHOICE` would use, its Ray and Flyte, and their CPU type.
CheckResults ExaminePython(const std::string& choice);

// Checks that Linux namespaces work, and if so, that pods in them can make outbound connections.
CheckResults ExamineIsolation();
CheckResult ExamineDisk(const Result<Home>& home);

// `settings` maps sysctl names to their values.
std::string FixForRefusedNamespaces(const StringMap& settings);

// Runs every check of the Kubernetes cluster that `options` name. The checks write nothing.
Task<CheckResults> ExamineCluster(IoLoop& loop, const TargetOptions& options);

// Checks that the user has the RBAC permissions that `run`, `logs` and `dashboard` need.
Task<CheckResult> ExamineOwnRights(Target& target);
// Checks that the operator has the RBAC permissions that `heliostat install` would grant.
Task<CheckResult> ExamineOperatorRights(Target& target, const FoundOperator& found);

}  // namespace heliostat
