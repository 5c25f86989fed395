#pragma once

#include <string>
#include <utility>
#include <vector>

#include "api/object.h"

namespace heliostat {

// The operator's own objects: the same as the chart makes.
struct Installation {
  // In the order in which to apply them.
  std::vector<std::pair<Kind, Json>> Objects() const;

  std::string space = "heliostat";
  std::string image;
  std::string submitter_image;
  Strings watched_spaces;     // With any, it gets rights in those alone.
  std::string history_claim;  // A PersistentVolumeClaim in its namespace, or empty for no history.
  bool with_crds = true;
};

}  // namespace heliostat
