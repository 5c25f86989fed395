#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/async/semaphore.h"
#include "client/past_jobs.h"
#include "store/informer.h"

namespace heliostat {

// Watches the objects of one of Ray's kinds, and answers queries from their summaries. Jobs come
// with those that only history remembers.
class WatchedList {
 public:
  struct Page {
    Objects summaries;
    std::map<std::string, int64_t> states;  // Counts the matching objects that exist, by state.
    bool has_more = false;
    bool is_complete = true;      // False while the objects or history are still being read.
    std::string missing_history;  // Says why past jobs are left out, if they are.
  };

  // Lists the target's namespace, or all of them if that is empty.
  WatchedList(TargetPtr target, Kind kind);

  // Waits a fraction of a second at most for the objects and for history.
  Async<Page> Query(ListQuery query);

  // Whether the watch has failed, as when the user has lost the right to it. The list's owner then
  // replaces it, so that no answer comes from a watch that Kubernetes has refused. A list that
  // never began counts as failed only once a query has returned that error.
  bool has_failed() const { return failure_ && (informer_.synced() || has_returned_failure_); }
  // Returns how many summaries are in memory.
  size_t size() const { return rows_.size() + past_.size(); }

 private:
  struct ClusterCause {
    Time asked;
    std::string headline;
  };

  void Update(const Object& before, const Object& after);
  Page Select(const ListQuery& query, const PastJobs::Answer* past) const;
  Task<> AddRunNumbers(Objects& summaries);
  // A cluster's status does not say why its pods are not ready, so that is diagnosed here.
  void AddClusterCauses(Objects& summaries);
  Task<> Diagnose(Key cluster, std::string uid);

  TargetPtr target_;
  Kind kind_;
  Signal progress_;
  std::map<std::string, ListRow> rows_;         // By uid.
  std::map<std::string, ClusterCause> causes_;  // By uid.
  std::optional<Error> failure_;
  bool has_returned_failure_ = false;
  PastJobs past_;
  Informer informer_;
  Semaphore diagnoses_;
  TaskGroup tasks_;
};

}  // namespace heliostat
