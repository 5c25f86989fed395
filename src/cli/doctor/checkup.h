#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heliostat {

// From best to worst.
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

}  // namespace heliostat
