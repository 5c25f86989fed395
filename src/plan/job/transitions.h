#pragma once

#include <string>
#include <string_view>

#include "plan/diagnosis/diagnose.h"
#include "plan/job/context.h"

namespace heliostat {

// A job's next plan in the making, and the moves that its states share. A move that returns true
// has settled this pass.
class JobStep : protected JobContext {
 public:
  using JobContext::JobContext;

 protected:
  static constexpr std::string_view kSilentRay =
      "Ray stopped answering, so the last lines may be missing";

  bool Enter(JobState state, std::string message = "");
  bool Wait(std::string message);
  // Retries if the manifest and the cause allow.
  bool FailAttempt(std::string_view cause, std::string message);
  // Ends the attempt as `next_.driver_status` says.
  bool Conclude();

  // Whether the message has `text`, though either may have had its secrets hidden.
  bool HasSaid(const std::string& text) const;
  // If it has not, the plan looks again then.
  bool HasPassed(Time deadline);
  // Stops the driver, and says whether it has ended and its log and files are copied, or is past
  // waiting for.
  bool DriverIsAtRest(std::string why);
  // The same, for a failure. That is recorded first, since it may pass while the driver stops.
  bool DriverIsGivenUp(std::string why, const std::string& failure);

  // Stores why history lacks a part of this attempt's log. An empty `cause` says that it lacks
  // none.
  void NoteIncompleteLog(std::string_view cause);
  // If the attempt ends in this pass and has files that only its pods hold, names those files and
  // keeps the pods for a while.
  void KeepClusterForFiles();

  // Sets `trouble_`, and asks for the evidence that is lacking.
  void Examine();
  // Ends an attempt whose trouble is hopeless, and the job with it.
  bool GiveUp();
  // Fails an attempt whose driver was stopped for a failure that no longer shows.
  bool FinishGivingUp();
  // Puts the trouble, if any, in the message that the pass has come to, and in an event.
  void ReportTrouble();

  std::optional<Trouble> trouble_;
  std::string awaited_;  // What this pass has said that the job waits for.
  JobStatus next_ = status;
  Plan plan_;
};

}  // namespace heliostat
