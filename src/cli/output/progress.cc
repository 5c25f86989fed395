#include "cli/output/progress.h"

#include "api/job/status.h"
#include "cli/output/console.h"
#include "client/verdict.h"

namespace heliostat {

Progress::~Progress() { ShowLiveLine(""); }

void Progress::operator()(const Object& job, bool output_has_begun, Time now) {
  const JobStatus status = JobStatus::Read(job["status"]);
  std::string stage = IsFinal(status.state) ? "" : DescribeStage(job, output_has_begun);
  if (!job["status"].exists() && now - start_ > 10s) {
    stage = "The job has no status yet; is the operator running, and watching this namespace?";
  }
  if (stage.empty()) return;
  // Routine one-line stages are redrawn in place. Other stages should stay on the screen.
  const bool is_routine = stage.starts_with("Starting the cluster") ||
                          stage.contains(" in the queue of ") || status.state == JobState::kRunning;
  if (HasLiveLine() && is_routine && !status.unreachable_since && !stage.contains('\n')) {
    const bool screen_is_free = !output_has_begun || status.state != JobState::kRunning;
    ShowLiveLine(screen_is_free
                     ? Format("[{}] {}: {}", FormatDuration(now - start_), job.name(), stage)
                     : "");
  } else if (std::exchange(last_said_, stage) != stage) {
    Say("job {}: {}", job.name(), stage);
  }
}

}  // namespace heliostat
