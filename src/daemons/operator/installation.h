#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "api/core/object.h"

namespace heliostat {

inline constexpr const char* kOperatorName = "heliostat";
inline constexpr const char* kHistoryClaim = "heliostat-history";

// The operator's own objects: the same as the chart makes. The CRDs are not among them.
struct Installation {
  enum class History : uint8_t { kNone, kEmptyDir, kOurClaim, kUsersClaim };

  // In the order in which to apply them.
  std::vector<std::pair<Kind, Json>> Objects() const;
  // Those that history adds, whether or not this installation has it.
  std::vector<std::pair<Kind, Json>> HistoryObjects() const;

  std::string ns = "heliostat";
  std::string image;
  std::string submitter_image;
  Strings watched_namespaces;  // With any, it gets rights in those alone.
  History history = History::kNone;
  std::string users_claim;  // A PersistentVolumeClaim in its namespace.
  Strings history_callers;  // Groups.
  bool sets_fs_group = true;
};

}  // namespace heliostat
