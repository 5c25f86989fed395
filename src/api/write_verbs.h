#pragma once

#include "api/kind.h"

namespace heliostat {

// Whether the operator changes objects of this kind with `update` and not with `patch`. KubeRay's
// chart, under which the operator can run, grants it only the former.
inline bool IsUpdatedWhole(Kind kind) {
  return kind == Kind::kSecret || kind == Kind::kGateway || kind == Kind::kHttpRoute ||
         kind == Kind::kNetworkPolicy || kind == Kind::kVolcanoPodGroup;
}

}  // namespace heliostat
