#pragma once

#include "history/attempt_record.h"

namespace heliostat {

// These update `record` from its job and the cluster's `pods`, and return whether it changed.
bool ObserveStage(AttemptRecord& record, const Objects& pods, Time now);
bool ObserveDeaths(AttemptRecord& record, const Objects& pods, Time now);

// Builds a record from the objects' timestamps, for an attempt that was never recorded.
AttemptRecord Reconstruct(const Object& job, int64_t number, const Objects& pods, Time now);

}  // namespace heliostat
