// How a job reaches Ray.
#pragma once

#include <cstdint>
#include <string>

#include "api/job_spec.h"
#include "api/object.h"
#include "plan/settings.h"

namespace heliostat {

enum class Submitter : uint8_t {
  kEngine,  // We do, after recording the intent. Any submitter pod only shows the log.
  kPod,     // The submitter pod does, with the user's command or with files that only it has.
  kUser,
};

Submitter WhoSubmits(const Object& job, const Settings& settings);

// Whether a shell in the submitter pod is to parse the entrypoint first, as under KubeRay.
bool ParsesEntrypointTwice(const Object& job, const Settings& settings);

// How long a driver has between SIGTERM and SIGKILL: by our annotation, or else by Ray's variable.
Duration StopGrace(const Object& job);

// The body for Ray's `POST /api/jobs/`.
Json BuildSubmission(const Object& job, const std::string& job_id);

// `text` without whatever in the job's runtime env may be a secret.
std::string HideSecrets(std::string text, const Object& job);

}  // namespace heliostat
