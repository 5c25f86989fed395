// What the commands say about the files that a job wrote.
#pragma once

#include <string>

#include "cli/target.h"
#include "history/outputs.h"

namespace heliostat {

// As in "3 files, 1.2 MiB". Empty if there are none.
std::string DescribeAmount(const Outputs& outputs);

// Says which files may be missing, and why.
void SayWhatIsMissing(const Outputs& outputs);

// For each attempt of a job that has ended: says what it wrote, and how to get that.
Task<> SayWhatJobWrote(Target& target, Object job);

// Whether the job's pods are being kept at this time, for files that history could not take.
bool KeepsPodsForFiles(const Object& job, Time now);

}  // namespace heliostat
