#pragma once

#include <functional>
#include <string>

#include "code/code_store.h"
#include "engine/cache.h"
#include "history/history.h"
#include "ray/jobs_client.h"

namespace heliostat {

// What outlives a job's cluster, in one folder: its history and its code.
class Archive {
 public:
  // How the pods of a job, by its key and uid, reach a shipment. The result is a `source` of
  // Deliver.
  using Locator = std::function<Result<Json>(const Key& job, const std::string& uid,
                                             const std::string& shipment)>;

  // With `is_volume`, the folder is a disk that it has to itself, and must not fill.
  Archive(EventLoop& loop, const Path& folder, bool is_volume, Locator locate);

  History& history() { return history_; }
  CodeStore& code() { return code_; }

  void Retain(const Retention& retention);
  // Removes what the retention has no room for, but no attempt that ended within `grace`.
  Task<> Tidy(const Cache& cache, Duration grace);

  // Gives Ray a job's code, and names it in `request`. It fails with kInvalid if the code is lost.
  Async<> Deliver(Key job, std::string uid, int64_t attempt, std::string shipment, JobsClient& ray,
                  Json& request);

 private:
  EventLoop& loop_;
  Path folder_;
  bool is_volume_;
  Locator locate_;
  History history_;
  CodeStore code_;
  CodeStore::Limits code_limits_;
};

}  // namespace heliostat
