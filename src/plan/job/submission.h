// How a job reaches Ray.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/core/object.h"
#include "api/job/spec.h"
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

// The variables that the job uses, and whose values only its submitter pod could read: those from
// Secrets, ConfigMaps and the pod's own fields.
Strings VariablesOnlyInSubmitter(const Object& job);

// How long the job itself gives its driver between SIGTERM and SIGKILL: by our annotation, or else
// by Ray's variable in its runtime env.
std::optional<Duration> OwnStopGrace(const Object& job);

// The body for Ray's `POST /api/jobs/`. `dashboard` is a host and a port.
Json BuildSubmission(const Object& job, const std::string& job_id, const std::string& dashboard);
// The same, for a submitter pod that expands its own variables.
Json UnexpandedSubmission(const Object& job, const std::string& job_id);

// `text` without whatever in the job's runtime env may be a secret.
std::string HideSecrets(std::string text, const Object& job);

}  // namespace heliostat
