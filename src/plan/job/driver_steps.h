#pragma once

#include <optional>
#include <string>

#include "plan/job/transitions.h"

namespace heliostat {

// The moves of a job whose cluster is up, from the submission to the verdict.
class DriverSteps : protected JobStep {
 public:
  using JobStep::JobStep;

 protected:
  bool TakeVerdict();
  bool LoseHead();
  bool LoseWorkers();
  // Acts on what Ray last said of a driver that has not ended, and submits one if that is due.
  void ApplyDriverReport();

 private:
  void CopyReport();
  bool DriverEndedByItself() const;
  std::optional<std::string> WorkerCrashLoop() const;
  bool AwaitSubmitter();
  void ForbidSubmitterRetries();
  bool LoseDriver(const std::string& cause);
  void RememberHead();
  void HandleUnreachableRay(const std::string& cause);
  void AwaitSubmission();
  void Submit();
  void AwaitOthersSubmission();
};

}  // namespace heliostat
