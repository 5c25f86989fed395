#pragma once

#include "base/async/signal.h"
#include "cli/flags.h"
#include "client/jobs.h"

namespace heliostat {

// The part that `run` and `rerun` share: creates a job, shows it until it ends, and stops it on
// Ctrl-C.
class JobRunner {
 public:
  void Declare(Flags& flags);
  const RunOptions& options() const { return options_; }

  bool has_flags_for_jobs() const { return options_.keep || stops_with_stdin_; }

  // Returns the exit code of the job's verdict, or 0 at once with --detach.
  Async<int> Run(Target& target, Deployer& deployer, ManifestSet set);

 private:
  void CatchInterrupts(IoLoop& loop, Signal& interrupted);
  Task<> InterruptAtEndOfInput(IoLoop& loop, Signal& interrupted);
  Task<> StopWhenInterrupted(Target& target, Object job, Signal& interrupted);
  Async<int> ShowToTheEnd(Target& target, Object job, Signal& interrupted);

  RunOptions options_;
  bool stops_with_stdin_ = false;
  bool was_interrupted_ = false;
  bool stop_is_stored_ = false;
};

}  // namespace heliostat
