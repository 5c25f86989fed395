// Rules that read Ray's message about a failed job. Errors of the user's program match none.
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

// Extracts the package installer's error line from the tracebacks around it.
std::string InstallerError(std::string_view message) {
  Strings errors;
  std::string last;
  for (const std::string& raw : Split(message, '\n')) {
    const std::string_view line = Trim(raw);
    if (line.starts_with("ERROR: ") || line.starts_with("error: ") || line.starts_with("× "))
      errors.emplace_back(line);
    if (!line.empty()) last = line;
  }
  return errors.empty() ? last : errors.back();
}

}  // namespace

RuleResult ExplainFailedDriver(Evidence& evidence) {
  const std::string message = HideSecrets(evidence.driver_message, evidence.context.job);
  const auto [summary, log, has_log] = Cut(message, ", last available logs");
  const std::string_view setup = Cut(summary, "runtime_env setup failed").after;
  if (!setup.empty() || !LineWith(log, "ray.exceptions.RuntimeEnvSetupError", 10).empty()) {
    const std::string_view details = Trim(setup.empty() ? log : setup);
    return Trouble{{cause::kRuntimeEnv, "",
                    "The runtime env could not be set up: " + InstallerError(details),
                    "Correct the runtime env, or see that the pods can reach what it names",
                    std::string(LastLines(details, 10))}};
  }
  if (std::string line = LineWith(log, "Starting Ray client server failed", 3); !line.empty())
    return ClientServerFailed(evidence, evidence.context.head.name(), std::move(line));
  if (RuleResult found = VersionMismatch("", "The driver", log)) return Trouble{found->diagnosis};
  if (std::string line = LineWith(log, "how to address the out of memory issue", 2);
      !line.empty()) {
    return Trouble{{cause::kOutOfMemory, "", "Ray killed a task because its node ran out of memory",
                    "Raise the group's resources.limits.memory, or run fewer tasks at once",
                    std::move(line)}};
  }
  return std::nullopt;
}

}  // namespace heliostat
