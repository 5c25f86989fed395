#include "cli/local_retention.h"

#include <algorithm>
#include <set>

#include "api/job_status.h"
#include "base/log.h"

namespace heliostat {

Task<> ApplyRetention(const Retention& retention, Time now, LocalStore& store, DriverLogs& logs) {
  std::multimap<Time, Object, std::greater<>> ended;
  std::set<std::string> kept;
  for (const auto& [key, job] : store.All(Kind::kRayJob)) {
    const JobStatus status = JobStatus::Read(job["status"]);
    const bool has_cluster =
        store.Find(Kind::kRayCluster, {key.space, status.cluster_name}).IsControlledBy(job);
    if (IsFinal(status.state) && !has_cluster)
      ended.emplace(status.end_time.value_or(job.created()), job);
    kept.insert(job.uid());
  }
  int64_t bytes = 0;
  for (const auto& [end, job] : ended) {
    bytes += static_cast<int64_t>(logs.SizeOfAll(job.uid()));
    if (now - end <= retention.age && bytes <= retention.bytes) continue;
    LogInfo("job {}/{} is past retention", job.space(), job.name());
    if (co_await store.Delete(Kind::kRayJob, job.key(), job.uid())) kept.erase(job.uid());
  }
  logs.KeepOnly([&](const std::string& uid) { return kept.contains(uid); });
}

}  // namespace heliostat
