#pragma once

#include <cstdint>

#include "base/text.h"

namespace heliostat {

// The NVIDIA devices that this process may use: those in CUDA_VISIBLE_DEVICES, or else all.
Strings FindGpus();

// `count` of `devices`, those that appear least often in `taken` first. When there are too few,
// they repeat, since Ray wants a name for each GPU that it counts.
Strings ChooseGpus(const Strings& devices, const Strings& taken, int64_t count);

}  // namespace heliostat
