#pragma once

#include <vector>

#include "cli/object_names.h"
#include "cli/target.h"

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
  virtual Async<int> RunOn(Target& target, Kind kind, Object object) = 0;

 private:
  std::vector<Kind> kinds_;
  Strings words_;
  ObjectNames named_;
  TargetFlags target_flags_;
};

// The object itself, or the cluster that a job has at the moment.
Async<Object> ClusterOf(Target& target, Kind kind, Object object);

}  // namespace heliostat
