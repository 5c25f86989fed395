// Rules that read what Ray Serve says about its applications.

#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

// Returns the end of Ray's message, without its colour codes and the marks under a line of code.
std::string TracebackIn(std::string_view message) {
  Strings lines = Split(LogTail(message), '\n');
  std::erase_if(lines, [](const std::string& line) {
    return line.find_first_not_of(" ^~") == std::string::npos;
  });
  return Join(lines, "\n");
}

// Returns the line of a traceback that names the exception, or else its last line.
std::string ExceptionIn(std::string_view message) {
  const std::string traceback = TracebackIn(message);
  std::string found(Trim(LastLines(traceback, 1)));
  for (const std::string& line : Split(traceback, '\n')) {
    const std::string_view type = Cut(line, ": ").before;
    if (!type.contains(' ') && (type.ends_with("Error") || type.ends_with("Exception")))
      found = line;
  }
  // The text ends a sentence, which gets its own full stop.
  if (found.ends_with('.')) found.pop_back();
  return found;
}

std::string NameOfDeployment(const ServeApplication& application,
                             const ServeDeployment& deployment) {
  return Format("deployment {} of application {}", deployment.name, application.name);
}

RuleResult ExplainRuntimeEnv(const std::string& message, bool is_permanent) {
  if (!message.contains("RuntimeEnvSetupError") && !message.starts_with("Runtime env setup"))
    return std::nullopt;
  return Trouble{RuntimeEnvFailed(Trim(message)).diagnosis, is_permanent};
}

RuleResult ExplainDeployment(const ServeApplication& application,
                             const ServeDeployment& deployment) {
  const std::string& message = deployment.message;
  const bool has_failed = deployment.status == serve::kDeployFailed;
  if (RuleResult found = ExplainRuntimeEnv(message, has_failed)) return found;
  const bool has_traceback = message.contains("Traceback") || message.contains("Error");
  if ((has_traceback && message.contains("check_health")) ||
      (!has_traceback && message.contains("health check"))) {
    return Trouble{{cause::kHealthCheck, "",
                    Format("A replica of {} fails its health check{}",
                           NameOfDeployment(application, deployment),
                           has_traceback ? ": " + ExceptionIn(message) : ""),
                    "See what its check_health method raises, or raise health_check_timeout_s",
                    TracebackIn(message)},
                   has_failed};
  }
  if (!has_failed && !has_traceback) return std::nullopt;
  return Trouble{
      {cause::kReplicaFailed, "",
       Format("A replica of {} failed to start: {}", NameOfDeployment(application, deployment),
              ExceptionIn(message)),
       "Correct its constructor, or provide what the constructor needs", TracebackIn(message)},
      has_failed};
}

Trouble ExplainServeRefusal(const std::string& refusal) {
  if (refusal.contains("ray[serve]"))
    return {{cause::kRayNotInstalled, "", "The head's Python lacks the packages of Ray Serve",
             "Install ray[serve] in its image, or locally in the service's Python", refusal},
            true};
  return {{cause::kServeConfigRefused, "", "Ray refuses the Serve config",
           "Correct serveConfigV2; `heliostat check` finds many mistakes in it", refusal},
          true};
}

}  // namespace

RuleResult ExplainFailedApplication(const ServeReport& report) {
  if (!report.refusal.empty()) return ExplainServeRefusal(report.refusal);
  for (const ServeApplication& application : report.applications) {
    // Ray keeps the earlier deployments of an application that it could not build.
    const bool is_unbuilt = application.status == serve::kDeployFailed &&
                            !application.message.starts_with("Failed to update the deployments");
    if (is_unbuilt &&
        application.message.contains("FieldDescriptor' object has no attribute 'label'")) {
      return Trouble{
          {cause::kVersionMismatch, "", "This version of Ray Serve does not work with protobuf 7",
           "Install \"protobuf<7\" beside Ray, or a newer Ray", ExceptionIn(application.message)},
          true};
    }
    if (is_unbuilt) {
      if (RuleResult found = ExplainRuntimeEnv(application.message, /*is_permanent=*/true))
        return found;
      return Trouble{{cause::kApplicationFailed, "",
                      Format("Application {} cannot be built: {}", application.name,
                             ExceptionIn(application.message)),
                      "Correct its import_path, its code, or the packages in its runtime_env",
                      TracebackIn(application.message)},
                     true};
    }
    for (const ServeDeployment& deployment : application.deployments) {
      if (RuleResult found = ExplainDeployment(application, deployment)) return found;
    }
  }
  return std::nullopt;
}

RuleResult ExplainPendingReplica(Evidence& evidence, const ServeReport& report) {
  for (const ServeApplication& application : report.applications) {
    for (const ServeDeployment& deployment : application.deployments) {
      if (deployment.running >= deployment.wanted) continue;
      const std::string who = "A replica of " + NameOfDeployment(application, deployment);
      if (RuleResult found = ExplainInfeasibleDemand(evidence, who, deployment.resources))
        return found;
      if (!deployment.message.contains("to be scheduled")) continue;
      return Trouble{{cause::kReplicaPending, "", who + " has not been placed on a node",
                      "The replica is waiting for free resources, or for its runtime env; add "
                      "workers, raise maxReplicas, or ask for less",
                      deployment.message}};
    }
  }
  return std::nullopt;
}

}  // namespace heliostat
