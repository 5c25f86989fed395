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

// What one of `doctor`'s checks found.
struct Checkup {
  std::string check;  // Scripts rely on these names, which docs/doctor.md lists.
  Health health = Health::kOk;
  std::string message;  // One line.
  std::string fix;      // Empty if all is well.
};

using Checkups = std::vector<Checkup>;

inline void Extend(Checkups& checkups, const Checkups& more) {
  checkups.insert(checkups.end(), more.begin(), more.end());
}

// The config file, with the Pythons and folders that it names.
Checkup ExamineConfig(const Home& home);
// The Python that `run --python CHOICE` would use, its Ray, the processor of both, and its Flyte.
Checkups ExaminePython(const std::string& choice);

// Namespaces, and where there are any, the way out of them.
Checkups ExamineIsolation();
Checkup ExamineDisk(const Result<Home>& home);

// `settings` are the kernel's, by the names that sysctl gives them.
std::string FixForRefusedNamespaces(const StringMap& settings);

// All the checks of the Kubernetes cluster that `options` name. They change nothing in it.
Task<Checkups> ExamineCluster(IoLoop& loop, const TargetOptions& options);

// What `run`, `logs` and `dashboard` need in the target's namespace.
Task<Checkup> ExamineOwnRights(Target& target);
// What `heliostat install` would grant.
Task<Checkup> ExamineOperatorRights(Target& target, const FoundOperator& found);

}  // namespace heliostat
