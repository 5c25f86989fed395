// How a job reaches Ray.
#pragma once

#include <cstdint>
#include <string>

#include "api/job_spec.h"
#include "plan/settings.h"

namespace heliostat {

enum class Submitter : uint8_t {
  kEngine,  // We do, after recording the intent. Any submitter pod only shows the log.
  kPod,     // The submitter pod does, with the user's command or with files that only it has.
  kUser,
};

Submitter WhoSubmits(const JobSpec& job, const Capabilities& can);

// The body for Ray's `POST /api/jobs/`.
Json BuildSubmission(const JobSpec& job, const std::string& job_id);

}  // namespace heliostat
