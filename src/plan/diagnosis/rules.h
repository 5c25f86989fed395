// The rules behind Diagnose. Each gives nothing unless its evidence is there.
#pragma once

#include <optional>
#include <string>

#include "plan/cluster/startup_deaths.h"
#include "plan/diagnosis/diagnose.h"

namespace heliostat {

using RuleResult = std::optional<Trouble>;

// Objects that are applied together arrive in any order, and a scheduler takes a moment.
inline constexpr Duration kSettleTime = 3s;

// A container that has exited. The cause is kUnknown if its end says no more than that.
Trouble ExplainDeath(Evidence& evidence, const Object& pod, const std::string& group,
                     StartupDeaths::Run death);
// The latest end of one of a pod's containers, if that was a failure.
std::optional<StartupDeaths::Run> LastDeathOf(const Object& pod, JsonView container_status);
// Deaths at start-up in a group that has not got over them.
RuleResult ExplainStartupDeaths(Evidence& evidence);
// A pod that was lately evicted or killed for its memory, though it may have been replaced since.
// With no `group`, of any.
RuleResult ExplainLastLoss(Evidence& evidence, std::string_view group);

// A pod whose containers have not been started. `pod_spec` is its own, or its template's.
RuleResult ExplainPendingPod(Evidence& evidence, const Object& pod, JsonView pod_spec);
RuleResult ExplainUnscheduledPod(Evidence& evidence, const Object& pod, JsonView pod_spec);
// The API server's refusal to create `what`.
RuleResult ExplainRefusal(const std::string& what, const std::string& message);
// A pod that runs but does not turn ready.
RuleResult ExplainUnreadyPod(Evidence& evidence, const Object& pod);

RuleResult ExplainSubmitter(Evidence& evidence);
RuleResult ExplainFailedDriver(Evidence& evidence);
RuleResult ExplainDemands(Evidence& evidence);

// Causes that show in more than one way.
Trouble WrongArchitecture(Evidence& evidence, const std::string& pod, const std::string& symptom,
                          std::string quote);
Trouble ClientServerFailed(Evidence& evidence, const std::string& pod, std::string quote);
RuleResult MissingObject(const std::string& pod, const std::string& message);
// `where` is the process that found the mismatch, such as "Pod x".
RuleResult VersionMismatch(const std::string& pod, const std::string& where, std::string_view log);

// The last line that has `marker` in any case, if that is among the last `within`. What a program
// said earlier, it has survived.
std::string LineWith(std::string_view log, std::string_view marker, int within);

}  // namespace heliostat
