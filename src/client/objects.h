// Finds and lists objects, and the Ray of a cluster.
#pragma once

#include <string>
#include <tuple>

#include "client/target.h"
#include "history/attempt_record.h"
#include "ray/jobs_client.h"

namespace heliostat {

// An object that exists, or a job that only history remembers.
struct FoundObject {
  bool exists() const { return recorded.empty(); }

  Kind kind = Kind::kRayJob;
  Object object;
  std::vector<AttemptRecord> recorded;  // Holds the attempts of a job that no longer exists.
};

// Looks for the name among each of `kinds` in turn, and then, `with_history`, among past jobs.
// The name may also be the id of a run.
Async<FoundObject> FindObject(Target& target, std::vector<Kind> kinds, std::string name,
                              bool with_history);

// Returns the job's attempts in order, or none if they were not recorded or have been pruned.
Async<std::vector<AttemptRecord>> AttemptsOf(Target& target, const FoundObject& job);

// Returns a RayCluster itself, or the cluster that a RayJob or RayService has at the moment.
Async<Object> ClusterOf(Target& target, Kind kind, Object object);

// Returns the object as it was asked for, without what has happened to it since.
Json ManifestOf(Kind kind, const Object& object);

// Returns a key for sorting by namespace and name. A number at the end of a name counts by its
// value, so that "sweep-9" comes before "sweep-10".
using NameOrder = std::tuple<std::string, std::string, size_t, std::string>;
NameOrder OrderByName(const Object& object);

// Without a label selector, a list of pods has only those of Ray clusters.
Async<Objects> ListObjects(Target& target, Scope scope);

struct JobList {
  Objects jobs;  // The oldest comes first.
  bool has_older = false;
};
// Lists the jobs that exist, and the deleted ones among the newest `limit` in history. A deleted
// job has the annotation heliostat/deleted.
Async<JobList> ListJobsWithHistory(Target& target, Scope scope, int64_t limit);

// The addresses and the token with which to reach a cluster's Ray.
struct RayAccess {
  Endpoint dashboard;
  int client_port = 0;
  std::string token;  // Empty if Ray asks for none.
};

Async<RayAccess> FindRay(Target& target, Object cluster);

// A client of a cluster's dashboard, which has its token. It must not outlive its target.
struct RayConnection {
  RayConnection(EventLoop& loop, std::unique_ptr<Http> reached)
      : dashboard(std::move(reached)), client(loop, *dashboard) {}

  std::unique_ptr<Http> dashboard;
  JobsClient client;
};

Async<std::unique_ptr<RayConnection>> ConnectToRay(Target& target, Object cluster);

}  // namespace heliostat
