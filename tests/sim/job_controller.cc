#include "sim/job_controller.h"

#include "api/core/conditions.h"
#include "api/job/status.h"

namespace heliostat::sim {

JobController::JobController(Stage& stage, ModelRay& ray) : stage_(stage), ray_(ray) {
  stage.Observe([this](Kind kind, const Change& change) {
    if (kind != Kind::kJob) return;
    const Object& submitter = change.object;
    if (change.type == Change::Type::kAdded) running_[submitter.uid()].Spawn(Run(submitter));
    if (change.type == Change::Type::kDeleted) running_.erase(submitter.uid());
  });
}

void JobController::EndEarly(const Object& submitter) {
  const auto found = running_.find(submitter.uid());
  if (found == running_.end() || found->second.empty()) return;
  found->second.Cancel();
  End(submitter, stage_.dice.Percent(50));
}

Task<> JobController::Run(Object submitter) {
  const JsonView container = submitter["spec"]["template"]["spec"]["containers"][0];
  const auto variable = [&](std::string_view name) {
    return container["env"].Find("name", name)["value"].Text();
  };
  const std::string cluster(Cut(variable("RAY_DASHBOARD_ADDRESS"), "-head-svc").before);
  const std::string id = variable("RAY_JOB_SUBMISSION_ID");
  const Object job = stage_.store.Find(Kind::kRayJob, submitter.key());
  if (!submitter.IsControlledBy(job)) co_return;

  co_await stage_.SleepUpTo(stage_.weather.pod_start);
  std::shared_ptr<Session> session;
  for (int tries = 0; tries < 20 && !(session = ray_.SessionOf(cluster)); ++tries) {
    co_await stage_.loop.Sleep(500ms);
  }
  if (session && container["command"][0].Text() == "mine") {
    ray_.Submit(session, id, job["spec"]["entrypoint"].Text());
  }
  while (session && session->is_up) {
    if (const Driver* driver = ray_.Find(*session, id); driver != nullptr && driver->end_time) {
      co_await stage_.SleepUpTo(100ms);
      End(submitter, driver->status == driver::kFailed);
      co_return;
    }
    co_await ray_.changed().Wait();
  }
  End(submitter, /*failed=*/true);
}

void JobController::End(const Object& submitter, bool failed) {
  Json status;
  SetCondition(status, {failed ? "Failed" : "Complete", true, "", "its pod exited"}, stage_.now());
  stage_.SetStatus(Kind::kJob, submitter, std::move(status));
}

}  // namespace heliostat::sim
