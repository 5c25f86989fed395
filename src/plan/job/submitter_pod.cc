#include "plan/job/submitter_pod.h"

#include <algorithm>

#include "api/labels.h"
#include "base/json/text.h"
#include "plan/cluster/auth.h"
#include "plan/job/cluster.h"
#include "plan/job/submission.h"
#include "plan/pods/admission.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

// The script of a submitter that runs the Ray image. It submits only if HELIOSTAT_SUBMISSION is
// set. Its exit code does not decide the job's result, which the operator reads from Ray.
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

// The entrypoint is unquoted and the JSON double-quoted, so the shell expands both as in KubeRay.
std::string TwiceParsingScript(JsonView request) {
  std::string flags;
  for (const auto& [field, value] : request.Fields()) {
    if (field == "entrypoint" || field == "submission_id") continue;
    std::string flag(field);
    std::ranges::replace(flag, '_', '-');
    if (field == "runtime_env" || field == "metadata") flag += "-json";
    flags += Format(" --{} {}", flag, WriteJson(Json(WriteJson(value.json()))));
  }
  return Format(R"(set -e; at="--address=http://$RAY_DASHBOARD_ADDRESS"; id=$RAY_JOB_SUBMISSION_ID
until ray job list "$at" >/dev/null 2>&1; do sleep 1; done
if ! ray job status "$at" "$id" >/dev/null 2>&1; then
ray job submit "$at" --no-wait --submission-id "$id"{} -- {}
fi
exec ray job logs "$at" --follow "$id")",
                flags, request["entrypoint"].Text());
}

Json DefaultContainer(const Cluster& cluster) {
  Json container = JsonObject{{"name", kSubmitterContainer}};
  CopyFields(container, cluster.spec.head.ray_container(), "image");
  return container;
}

// Makes a container whose image and command the operator chooses pass the namespace's admission.
void MakeAdmissible(const Cluster& cluster, bool is_small, ContainerRole role, Json& container) {
  InheritRestrictions(cluster.spec.head.ray_container(), container);
  // Flyte's template is a copy of the task's pod, including its accelerators.
  Json resources = ResourcesWithoutDevices(container);
  if (!MakeObject(resources).empty()) {
    At(container, {"resources"}) = std::move(resources);
    return;
  }
  At(container, {"resources"}) = is_small ? FixedResources("100m", "64Mi")
                                          : JsonObject{{"requests", CpuAndMemory("500m", "200Mi")},
                                                       {"limits", CpuAndMemory("1", "1Gi")}};
  FitLimitRanges(cluster.limit_ranges, role, container);
}

void AddPullSecrets(const Strings& names, Json& pod_spec) {
  for (const std::string& name : names) {
    if (!JsonView(pod_spec)["imagePullSecrets"].Find("name", name).exists())
      Append(pod_spec, "imagePullSecrets", JsonObject{{"name", name}});
  }
}

// Copies the head's settings for passing admission and for pulling from a private registry.
void InheritFromHead(const Cluster& cluster, Json& pod_spec) {
  const JsonView head = cluster.spec.head.pod_spec();
  if (!JsonView(pod_spec)["securityContext"].exists() && head["securityContext"].exists()) {
    CopyFields(pod_spec, head, "securityContext");
    MakeObject(At(pod_spec, {"securityContext"})).erase("sysctls");
  }
  if (!JsonView(pod_spec)["serviceAccountName"].exists())
    CopyFields(pod_spec, head, "serviceAccountName");
  for (const JsonView secret : head["imagePullSecrets"].Items())
    AddPullSecrets({secret["name"].Text()}, pod_spec);
}

// Replaces the image, and removes the fields that were specific to the old image.
void UseSmallSubmitter(const Settings& settings, Json& container) {
  for (const std::string& field :
       Words("imagePullPolicy lifecycle livenessProbe readinessProbe startupProbe workingDir")) {
    MakeObject(container).erase(field);
  }
  At(container, {"image"}) = settings.submitter_image;
  At(container, {"command"}) = ToJson(Strings{"/heliostat-submit"});
  At(container, {"args"}) = ToJson(Strings{"--log-only"});
}

void CompleteContainer(const Object& job, const std::string& job_id, const Cluster& cluster,
                       const std::string& address, Json& container) {
  const Settings& settings = cluster.settings;
  const bool has_own_command = JsonView(container)["command"][0].exists();
  if (HasSmallSubmitter(job, settings)) {
    UseSmallSubmitter(settings, container);
  } else if (!has_own_command && ParsesEntrypointTwice(job, settings)) {
    SetShellCommand(container, TwiceParsingScript(UnexpandedSubmission(job, job_id)),
                    settings.login_shell);
  } else if (!has_own_command) {
    SetShellCommand(container, "exec python -c " + ShellQuote(kSubmitterProgram),
                    settings.login_shell);
    if (WhoSubmits(job, settings) == Submitter::kPod) {
      const Json request = BuildSubmission(job, job_id, address);
      AddVariable(container, Variable("HELIOSTAT_SUBMISSION", EscapeExpansion(WriteJson(request))));
    }
  }
  AddVariable(container, Variable("PYTHONUNBUFFERED", "1"));
  AddVariable(container, Variable("RAY_DASHBOARD_ADDRESS", address));
  AddVariable(container, Variable("RAY_JOB_SUBMISSION_ID", EscapeExpansion(job_id)));
  AddClientAuthVariables(cluster, container);
}

// A pod that only shows the log is safe to replace, so evictions do not count as Job failures.
Json IgnoreDisruptions() {
  Json rule = JsonObject{{"action", "Ignore"}};
  Append(rule, "onPodConditions", JsonObject{{"type", "DisruptionTarget"}, {"status", "True"}});
  Json policy;
  Append(policy, "rules", std::move(rule));
  return policy;
}

}  // namespace

bool NeedsSubmitterJob(const Object& job, const Capabilities& can) {
  return JobSpec::Read(job["spec"]).mode == SubmissionMode::kK8sJob && can.batch_jobs;
}

bool HasSmallSubmitter(const Object& job, const Settings& settings) {
  return !settings.submitter_image.empty() && WhoSubmits(job, settings) == Submitter::kEngine;
}

void AddSubmitterSidecar(const Object& job, const std::string& job_id, const Cluster& cluster,
                         Json& head_spec) {
  const bool is_small = HasSmallSubmitter(job, cluster.settings);
  Json sidecar = DefaultContainer(cluster);
  MakeAdmissible(cluster, is_small, ContainerRole::kSidecar, sidecar);
  CompleteContainer(job, job_id, cluster, Format("127.0.0.1:{}", cluster.DashboardPort()), sidecar);
  if (cluster.settings.restart_sidecar) At(sidecar, {"restartPolicy"}) = "OnFailure";
  Append(head_spec, "containers", std::move(sidecar));
  if (is_small) AddPullSecrets(cluster.settings.submitter_pull_secrets, head_spec);
}

Json BuildSubmitterJob(const Object& job, const std::string& job_id, const Cluster& cluster) {
  StringMap labels = OriginLabels(job);
  labels.emplace(label::kCreatedBy, label::kKubeRayOperator);

  // A pod that submits would do so again if it were restarted after Ray had lost the job.
  const bool submits = WhoSubmits(job, cluster.settings) != Submitter::kEngine;
  const int64_t retries =
      job["spec"]["submitterConfig"]["backoffLimit"].Int().value_or(submits ? 0 : 2);

  Json pod = job["spec"]["submitterPodTemplate"].json();
  const bool is_default = pod.is_null();
  const bool is_small = HasSmallSubmitter(job, cluster.settings);
  if (is_default) FirstContainer(At(pod, {"spec"})) = DefaultContainer(cluster);
  if (is_default || is_small) {
    InheritFromHead(cluster, At(pod, {"spec"}));
    MakeAdmissible(cluster, is_small, ContainerRole::kOnlyContainer,
                   FirstContainer(At(pod, {"spec"})));
  }
  if (is_small) AddPullSecrets(cluster.settings.submitter_pull_secrets, At(pod, {"spec"}));
  for (const auto& [key, value] : labels) At(pod, {"metadata", "labels", key}) = value;
  if (cluster.spec.network_policy)
    At(pod, {"metadata", "labels", label::kSubmitsTo}) = cluster.name;
  if (Json& policy = At(pod, {"spec", "restartPolicy"}); policy.is_null() || retries == 0)
    policy = "Never";
  CompleteContainer(job, job_id, cluster, cluster.DashboardAddress(),
                    FirstContainer(At(pod, {"spec"})));

  Json submitter = NewObject(Kind::kJob, {.name = job.name()}, labels);
  SetController(submitter, Kind::kRayJob, job);
  At(submitter, {"spec", "backoffLimit"}) = retries;
  if (!submits) {
    At(submitter, {"metadata", "annotations", annotation::kAttachesOnly}) = "true";
    if (JsonView(pod)["spec"]["restartPolicy"].Text() == "Never")
      At(submitter, {"spec", "podFailurePolicy"}) = IgnoreDisruptions();
  }
  At(submitter, {"spec", "template"}) = std::move(pod);
  return submitter;
}

}  // namespace heliostat
