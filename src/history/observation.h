#pragma once

#include "history/attempt_record.h"

namespace heliostat {

// These add to `record` what its job and its cluster's `pods` show, and give whether that was news.
bool ObserveStage(AttemptRecord& record, const Objects& pods, Time now);
bool ObserveDeaths(AttemptRecord& record, const Objects& pods, Time now);

// For an attempt that nobody recorded: as much as the objects' own timestamps tell.
AttemptRecord Reconstruct(const Object& job, int64_t number, const Objects& pods, Time now);

}  // namespace heliostat
