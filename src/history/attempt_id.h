#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/os/files.h"

namespace heliostat {

struct AttemptId {
  auto operator<=>(const AttemptId&) const = default;

  // FOLDER/NAMESPACE/JOB-UID/NUMBER, which is inside `folder` whatever the names are.
  Path PathIn(const Path& folder) const;
  // The attempts that have such a path, with or without an extension.
  static std::vector<AttemptId> AllIn(const Path& folder);

  std::string ns;
  std::string job_uid;
  int64_t number = 1;
};

}  // namespace heliostat
