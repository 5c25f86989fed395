#pragma once

#include <cstdint>

#include "base/text.h"

namespace heliostat {

// Returns the NVIDIA devices in CUDA_VISIBLE_DEVICES, or all devices if that is not set.
Strings FindGpus();

// Picks `count` of `devices`, preferring those that appear least often in `taken`. If there are too
// few, devices repeat, because Ray needs a device name for each GPU that it counts.
Strings ChooseGpus(const Strings& devices, const Strings& taken, int64_t count);

}  // namespace heliostat
