#pragma once

#include <string>

#include "api/core/object.h"

namespace heliostat {

// Says what a job that has not ended is doing. If the driver's output has been shown, these two
// functions leave out its last lines, which Ray repeats in the message of a failure.
std::string DescribeStage(const Object& job, bool output_was_shown);
std::string DescribeVerdict(const Object& job, bool output_was_shown);

// The exit code of `run` and `wait`, for a job that has ended or was deleted.
int ExitCodeFor(const Object& job);

}  // namespace heliostat
