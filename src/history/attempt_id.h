#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/os/files.h"

namespace heliostat {

struct AttemptId {
  // A service has no attempts. Its pods read their code under this number.
  static constexpr int64_t kOfService = 0;

  auto operator<=>(const AttemptId&) const = default;

  // Returns FOLDER/NAMESPACE/JOB-UID/NUMBER. Unsafe names are hashed, to stay inside `folder`.
  Path PathIn(const Path& folder) const;
  // Lists the attempts that have such a path in `folder`, with or without an extension.
  static std::vector<AttemptId> AllIn(const Path& folder);

  std::string ns;
  std::string job_uid;
  int64_t number = 1;
};

}  // namespace heliostat
