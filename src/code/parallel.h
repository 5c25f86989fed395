#pragma once

#include <cstddef>
#include <functional>

#include "base/error.h"

namespace heliostat {

// Calls `work` with each number below `count`, on all cores, and stops at the first failure.
// `tick` is called now and then on the calling thread.
Result<> InParallel(size_t count, const std::function<Result<>(size_t)>& work,
                    const std::function<void()>& tick = nullptr);

}  // namespace heliostat
