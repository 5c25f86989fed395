// Decides who submits a job to Ray, and builds the request.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/core/object.h"
#include "api/job/spec.h"
#include "plan/settings.h"

namespace heliostat {

enum class Submitter : uint8_t {
  kEngine,  // The operator, after recording its intent. A submitter pod only shows the log.
  kPod,     // The submitter pod, which has the user's command or files that the job needs.
  kUser,
};

Submitter WhoSubmits(const Object& job, const Settings& settings);

// Whether a shell in the submitter pod is to parse the entrypoint first, as under KubeRay.
bool ParsesEntrypointTwice(const Object& job, const Settings& settings);

// Returns the variables that the job uses and only its submitter pod can resolve: those from
// Secrets, ConfigMaps and the downward API.
Strings VariablesOnlyInSubmitter(const Object& job);

// Returns the time between the driver's SIGTERM and SIGKILL, if the job sets it in Heliostat's
// annotation or, failing that, in its runtime env.
std::optional<Duration> OwnStopGrace(const Object& job);

// Builds the body of Ray's `POST /api/jobs/`. `dashboard` is host:port.
Json BuildSubmission(const Object& job, const std::string& job_id, const std::string& dashboard);
// Builds that body with its variables unexpanded, for a submitter pod that expands them itself.
Json UnexpandedSubmission(const Object& job, const std::string& job_id);

// Masks in `text` every value of the job's runtime env that may be a secret.
std::string HideSecrets(std::string text, const Object& job);
// Does the same for the runtime envs within `request`, which `owner` sends to Ray.
std::string HideSecretsOf(JsonView request, const Object& owner, std::string text);

}  // namespace heliostat
