// Fast start: `ray start` imports Ray once, and forks the node's other Python processes.
//
// The programs that do this are in the folder fast_start/.
#pragma once

#include <span>
#include <string_view>

#include "plan/cluster/cluster.h"

namespace heliostat {

struct SourceFile {
  std::string_view name;
  std::string_view text;
};

// Returns Python files that belong in one folder. kFastStartMain is the one to run, as `ray`.
std::span<const SourceFile> FastStartFiles();
inline constexpr std::string_view kFastStartMain = "heliostat_fast_start.py";
// If this variable is "false", kFastStartMain forks nothing.
inline constexpr std::string_view kFastStartVariable = "HELIOSTAT_FAST_START";

// Unless the cluster opts out, makes the generated `ray_start` of `container` a fast one. The
// container is still to be added to `pod`. The files come from annotations of the pod, so they need
// no other object, no right beyond KubeRay's, and no folder that can be written.
void AddFastStart(const Cluster& cluster, std::string_view ray_start, Json& pod, Json& container);

}  // namespace heliostat
