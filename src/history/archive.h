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

// What outlives a job's cluster, in one folder: its history, its code and its outputs.
class Archive {
 public:
  // Tells how the pods of one attempt of a job reach this archive.
  using Locator =
      std::function<Result<StoreAccess>(const CodeStore& code, const Key& job,
                                        const AttemptId& attempt, const std::string& shipment)>;

  // With `is_volume`, the folder is a disk that it has to itself, and must not fill.
  Archive(EventLoop& loop, const Path& folder, bool is_volume, Locator locate);

  EventLoop& loop() { return loop_; }
  History& history() { return history_; }
  CodeStore& code() { return code_; }
  // Null if the attempt shipped no folder, or if nothing is stored about its outputs any more.
  std::shared_ptr<OutputCopier> OutputsOf(const AttemptId& attempt);

  void Retain(const Retention& retention);
  void Record(const JobSnapshot& snapshot);
  // Removes what the retention has no room for, but no attempt that ended within `grace`. `jobs`
  // are all that exist.
  Async<> Tidy(Objects jobs, Duration grace);

  struct JobCode {
    Shipment shipment;
    StoreAccess access;
  };
  // What Ray needs to run an attempt's code. It fails with kInvalid if the code is lost.
  Async<JobCode> PrepareCode(Key job, AttemptId attempt, std::string shipment);

 private:
  void TidyOutputs(const Objects& jobs);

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
