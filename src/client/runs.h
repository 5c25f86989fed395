#pragma once

#include <optional>
#include <string>

#include "client/objects.h"

namespace heliostat {

// Each job that has had a name is one run of it. History numbers them, so that the id "train@3"
// names one job for good. A uid may stand in place of the number.

inline bool IsRunId(std::string_view name) { return name.contains('@'); }

// Returns the job's id, or only its name if the job does not come with the number of its run.
std::string RunIdOf(const Object& job);

// Finds a run by its id, among the jobs that exist and in history.
Async<FoundObject> FindRun(Target& target, std::string id);

// Gives each job the annotation heliostat/run, if history knows its number and answers soon. An
// empty `ns` stands for all namespaces.
Task<Objects> WithRunNumbers(Target& target, std::string ns, Objects jobs);

// Returns a job that only history remembers in the form of one that exists, with heliostat/deleted.
Object MarkedAsDeleted(const Object& job);

// Returns the values that a sweep gave the job, in the order of its matrix.
JsonObject ParametersOf(const Object& job);

// Returns the numbers that the job's last attempt reported. One that was not finite is null.
JsonObject MetricsOf(const Object& job);

// How the time of a job's last attempt divides. Either part is unset if it is not known.
struct RunTimes {
  static RunTimes Of(const Object& job, Time now);

  std::optional<Duration> queued;  // Until Ray took the job, so this includes the cluster's start.
  std::optional<Duration> running;
};

}  // namespace heliostat
