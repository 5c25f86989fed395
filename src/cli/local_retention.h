#pragma once

#include "api/retention.h"
#include "history/driver_logs.h"
#include "local/local_store.h"

namespace heliostat {

// Deletes the ended jobs that `retention` has no room for, with their logs. A job that still has a
// cluster stays.
Task<> ApplyRetention(const Retention& retention, Time now, LocalStore& store, DriverLogs& logs);

}  // namespace heliostat
