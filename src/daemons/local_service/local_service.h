#pragma once

#include "backends/local/home.h"

namespace heliostat {

// The body of the per-user background service: the store, the pods, the engine and the socket.
// Returns once it has nothing to do and no command is using it.
Result<> RunLocalService(const Home& home);

}  // namespace heliostat
