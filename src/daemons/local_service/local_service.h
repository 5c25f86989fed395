#pragma once

#include "backends/local/home.h"

namespace heliostat {

// Runs the per-user background service, with its store, pods, engine and socket. Returns once the
// service has nothing to do and no command is using it.
Result<> RunLocalService(const Home& home);

}  // namespace heliostat
