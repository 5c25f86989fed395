#pragma once

#include <vector>

#include "cli/object_names.h"
#include "cli/target.h"
#include "history/attempt_record.h"

namespace heliostat {

// A command about one existing object, such as `heliostat stop JOB`.
class ObjectCommand : public Subcommand {
 public:
  // A bare name means the first of `kinds`.
  explicit ObjectCommand(std::vector<Kind> kinds) : kinds_(std::move(kinds)) {}

  void Declare(Flags& flags) override;
  Result<> CheckUsage() override;
  Async<int> Run(IoLoop& loop) final;

 protected:
  // Called if there is no such object. It may find a job in history instead.
  virtual Async<Object> Recall(Target& target, Key key, Error not_found);
  virtual Async<int> RunOn(Target& target, Kind kind, Object object) = 0;

 private:
  std::vector<Kind> kinds_;
  Strings words_;
  ObjectNames named_;
  TargetFlags target_flags_;
};

// A command about a job, which may also be one that only history remembers.
class RecordedJobCommand : public ObjectCommand {
 public:
  using ObjectCommand::ObjectCommand;

 protected:
  // The job's attempts in order. None if they were not recorded, or have been pruned.
  Async<std::vector<AttemptRecord>> AttemptsOf(Target& target, const Object& job);
  bool job_exists() const { return recalled_.empty(); }

 private:
  Async<Object> Recall(Target& target, Key key, Error not_found) final;

  std::vector<AttemptRecord> recalled_;
};

// The object itself, or the cluster that a job has at the moment.
Async<Object> ClusterOf(Target& target, Kind kind, Object object);

}  // namespace heliostat
