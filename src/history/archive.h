#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "code/code_store.h"
#include "code/delivery.h"
#include "history/history.h"
#include "history/output_copier.h"
#include "history/record_keeper.h"

namespace heliostat {

// Stores in one folder the history, code and outputs of jobs, which outlive their clusters.
class Archive {
 public:
  // Tells how the pods of one attempt of a job reach this archive. The attempt number 0 stands for
  // a RayService.
  using Locator =
      std::function<Result<StoreAccess>(const CodeStore& code, const Key& job,
                                        const AttemptId& attempt, const std::string& shipment)>;

  // `is_volume` means that the folder is a dedicated volume, which the archive must not fill.
  Archive(EventLoop& loop, const Path& folder, bool is_volume, Locator locate);

  EventLoop& loop() { return loop_; }
  History& history() { return history_; }
  CodeStore& code() { return code_; }
  // Returns null if the attempt shipped no folder, or if its outputs are no longer stored.
  std::shared_ptr<OutputCopier> OutputsOf(const AttemptId& attempt);

  void Retain(const Retention& retention);
  void Record(const JobSnapshot& snapshot);

  struct InUse {
    std::set<std::string> job_uids;  // Has every job that exists.
    std::set<AttemptId> running;     // Has every attempt with shipped code that has not ended.
    std::set<CodeStore::Id> shipments;
  };
  // Removes what exceeds the retention limits, except attempts that ended within `grace`.
  Async<> Prune(InUse in_use, Duration grace);

  struct JobCode {
    Shipment shipment;
    StoreAccess access;
  };
  // Returns what Ray needs to run an attempt's code. Fails with kInvalid if the code is lost.
  Async<JobCode> PrepareCode(Key job, AttemptId attempt, std::string shipment);
  // Does the same for an application of a RayService, whose outputs are not collected.
  Async<JobCode> PrepareServiceCode(Key service, std::string uid, std::string shipment);

 private:
  void PruneOutputs(const InUse& in_use);

  EventLoop& loop_;
  Path folder_;
  bool is_volume_;
  Locator locate_;
  History history_;
  RecordKeeper records_;
  CodeStore code_;
  CodeStore::Limits code_limits_;
  OutputStore outputs_;
  std::map<AttemptId, std::shared_ptr<OutputCopier>> copiers_;
};

}  // namespace heliostat
