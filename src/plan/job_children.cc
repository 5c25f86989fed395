#include "plan/job_children.h"

#include "api/labels.h"
#include "base/json_text.h"
#include "plan/container.h"
#include "plan/submission.h"

namespace heliostat {
namespace {

// For a submitter on the Ray image. It submits only if it is handed a request, and its exit code
// is no verdict: Ray gives that.
constexpr std::string_view kSubmitterProgram = R"(import json, os, time
from ray.job_submission import JobSubmissionClient
address = "http://" + os.environ["RAY_DASHBOARD_ADDRESS"]
job = os.environ["RAY_JOB_SUBMISSION_ID"]
request = os.environ.get("HELIOSTAT_SUBMISSION")
while True:
    try:
        client = JobSubmissionClient(address)
    except (OSError, RuntimeError):
        time.sleep(1)
        continue
    try:
        client.get_job_status(job)
        break
    except RuntimeError:
        if request:
            client.submit_job(**json.loads(request))
        else:
            time.sleep(0.5)
os.execvp("ray", ["ray", "job", "logs", "--address", address, "--follow", "--", job])
)";

StringMap OriginLabels(const Object& job) {
  return ToStringMap({{label::kOriginName, job.name()}, {label::kOriginKind, "RayJob"}});
}

Json DefaultSubmitter(const Cluster& cluster) {
  Json container = JsonObject{{"name", kSubmitterContainer}};
  CopyFields(container, cluster.spec.head.ray_container(), "image");
  At(container, {"resources"}) =
      JsonObject{{"requests", CpuAndMemory("500m", "200Mi")}, {"limits", CpuAndMemory("1", "1Gi")}};
  return container;
}

void CompleteSubmitter(const JobSpec& job, const std::string& job_id, const Cluster& cluster,
                       const std::string& address, Json& container) {
  if (!JsonView(container)["command"][0].exists()) {
    SetShellCommand(container, "exec python -c " + ShellQuote(kSubmitterProgram),
                    cluster.settings.login_shell);
    if (WhoSubmits(job, cluster.settings.can) == Submitter::kPod) {
      AddVariable(container, Variable("HELIOSTAT_SUBMISSION",
                                      EscapeExpansion(WriteJson(BuildSubmission(job, job_id)))));
    }
  }
  AddVariable(container, Variable("PYTHONUNBUFFERED", "1"));
  AddVariable(container, Variable("RAY_DASHBOARD_ADDRESS", address));
  AddVariable(container, Variable("RAY_JOB_SUBMISSION_ID", EscapeExpansion(job_id)));
  AddTokenVariables(container, cluster.TokenSecretName());
}

void AddSubmitterSidecar(const JobSpec& job, const std::string& job_id, const Settings& settings,
                         Json& cluster_object) {
  const Cluster cluster(Object(cluster_object), settings);
  Json sidecar = DefaultSubmitter(cluster);
  CompleteSubmitter(job, job_id, cluster, Format("127.0.0.1:{}", cluster.DashboardPort()), sidecar);
  Append(At(cluster_object, {"spec", "headGroupSpec", "template", "spec"}), "containers",
         std::move(sidecar));
}

// The rest of ours describe the job alone, and change while it runs.
bool IsInherited(std::string_view key) {
  return key == annotation::kLaunch ||
         (!key.starts_with("heliostat/") && key != annotation::kLastApplied);
}

}  // namespace

bool NeedsSubmitterJob(const JobSpec& job, const Capabilities& can) {
  return job.mode == SubmissionMode::kK8sJob && can.batch_jobs;
}

std::string DashboardAddress(const Cluster& cluster) {
  return Format("{}:{}", cluster.HeadHost(), cluster.DashboardPort());
}

Json BuildJobCluster(const Object& job, const JobStatus& status, const Settings& settings) {
  const JobSpec spec = JobSpec::Read(job["spec"]);
  StringMap labels = job.metadata()["labels"].TextFields();
  Overlay(labels, OriginLabels(job));
  labels[std::string(label::kSubmissionMode)] = NameOf(spec.mode);
  Json cluster = NewObject(Kind::kRayCluster, {.name = status.cluster_name}, labels);
  SetController(cluster, Kind::kRayJob, job);
  for (const auto& [key, value] : job.metadata()["annotations"].Fields()) {
    if (IsInherited(key)) At(cluster, {"metadata", "annotations", key}) = value.json();
  }
  At(cluster, {"spec"}) = spec.fields["rayClusterSpec"].json();
  if (spec.mode == SubmissionMode::kSidecar) {
    At(cluster, {"metadata", "annotations", annotation::kKeepHeadDown}) = "true";
    At(cluster, {"spec", "headGroupSpec", "template", "spec", "restartPolicy"}) = "Never";
    if (settings.can.batch_jobs) AddSubmitterSidecar(spec, status.job_id, settings, cluster);
  }
  return cluster;
}

Json BuildSubmitterJob(const Object& job, const JobStatus& status, const Cluster& cluster) {
  const JobSpec spec = JobSpec::Read(job["spec"]);
  StringMap labels = OriginLabels(job);
  labels.emplace(label::kCreatedBy, label::kKubeRayOperator);

  Json pod = spec.fields["submitterPodTemplate"].json();
  if (pod.is_null()) FirstContainer(At(pod, {"spec"})) = DefaultSubmitter(cluster);
  for (const auto& [key, value] : labels) At(pod, {"metadata", "labels", key}) = value;
  if (Json& policy = At(pod, {"spec", "restartPolicy"}); policy.is_null()) policy = "Never";
  CompleteSubmitter(spec, status.job_id, cluster, DashboardAddress(cluster),
                    FirstContainer(At(pod, {"spec"})));

  Json submitter = NewObject(Kind::kJob, {.name = job.name()}, labels);
  SetController(submitter, Kind::kRayJob, job);
  if (WhoSubmits(spec, cluster.settings.can) == Submitter::kEngine) {
    At(submitter, {"metadata", "annotations", annotation::kAttachesOnly}) = "true";
  }
  At(submitter, {"spec"}) =
      JsonObject{{"backoffLimit", spec.fields["submitterConfig"]["backoffLimit"].Int().value_or(2)},
                 {"template", std::move(pod)}};
  return submitter;
}

}  // namespace heliostat
