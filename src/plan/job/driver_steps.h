// The steps of a RayJob whose cluster is up, from the submission to the verdict.
#pragma once

#include "plan/job/transitions.h"

namespace heliostat {

// Ends the attempt if its driver has ended by itself.
bool TakeVerdict(JobContext& ctx);
// These two end the attempt if its head is lost, and if its workers keep crashing.
bool LoseHead(JobContext& ctx);
bool LoseWorkers(JobContext& ctx);
// Acts on what Ray last said of a driver that has not ended, and submits the driver if that is due.
void ApplyDriverReport(JobContext& ctx);

}  // namespace heliostat
