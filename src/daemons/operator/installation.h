#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "api/core/object.h"

namespace heliostat {

inline constexpr const char* kOperatorName = "heliostat";
inline constexpr const char* kHistoryClaim = "heliostat-history";

// Builds the same objects for the operator as the Helm chart does, except for the CRDs.
struct Installation {
  enum class History : uint8_t { kNone, kEmptyDir, kOurClaim, kUsersClaim };

  // Returns the objects in the order in which to apply them.
  std::vector<std::pair<Kind, Json>> Objects() const;
  // These return the objects that history and the webhook need, even where those are off.
  std::vector<std::pair<Kind, Json>> HistoryObjects() const;
  std::vector<std::pair<Kind, Json>> WebhookObjects() const;

  std::string ns = "heliostat";
  std::string image;
  std::string submitter_image;
  Strings watched_namespaces;  // If set, the operator gets permissions only in these.
  History history = History::kNone;
  std::string users_claim;  // Names a PersistentVolumeClaim in `ns`.
  Strings history_callers;  // The groups that may call the operator for history.
  bool sets_fs_group = true;
  std::string batch_scheduler;
  bool default_token_auth = false;
  bool has_webhook = false;
};

}  // namespace heliostat
