// Tells the listener about the files that a job wrote.
#pragma once

#include "client/target.h"
#include "history/outputs.h"

namespace heliostat {

// Says which files may be missing, and why.
void ReportMissingOutputs(const Outputs& outputs, const Listener& listener);

// Says what each attempt of a job that has ended wrote, and how to fetch those files.
Task<> ReportOutputs(Target& target, Object job);

// Whether the job's pods are being kept at this time, for files that history could not take.
bool KeepsPodsForFiles(const Object& job, Time now);

}  // namespace heliostat
