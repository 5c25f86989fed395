#include "api/job/spec.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "api/labels.h"
#include "base/json/text.h"
#include "base/yaml/reader.h"

namespace heliostat {
namespace {

std::optional<Seconds> ReadSeconds(JsonView value) {
  const std::optional<int64_t> count = value.Int();
  if (!count || *count <= 0) return std::nullopt;
  return Seconds(std::min<int64_t>(*count, std::numeric_limits<int32_t>::max()));
}

std::vector<DeletionRule> ReadDeletionRules(JsonView spec) {
  const JsonView strategy = spec["deletionStrategy"];
  const Seconds ttl = ReadSeconds(spec["ttlSecondsAfterFinished"]).value_or(0s);
  std::vector<DeletionRule> rules;
  for (const JsonView rule : strategy["deletionRules"].Items()) {
    const JsonView condition = rule["condition"];
    rules.push_back({ReadDeletionPolicy(rule["policy"]), condition["jobStatus"].Text(),
                     condition["jobDeploymentStatus"].Text(),
                     ReadSeconds(condition["ttlSeconds"]).value_or(0s)});
  }
  if (!rules.empty()) return rules;
  if (strategy["onSuccess"].exists()) {
    return {{ReadDeletionPolicy(strategy["onSuccess"]["policy"]), "SUCCEEDED", "", ttl},
            {ReadDeletionPolicy(strategy["onFailure"]["policy"]), "", "Failed", ttl}};
  }
  if (spec["shutdownAfterJobFinishes"].IsTrue()) return {{DeletionPolicy::kCluster, "", "", ttl}};
  return {};
}

}  // namespace

const Strings& SubmissionModeNames() {
  static const Strings kNames = {"K8sJobMode", "HTTPMode", "InteractiveMode", "SidecarMode"};
  return kNames;
}

const std::string& NameOf(SubmissionMode mode) {
  return SubmissionModeNames()[std::to_underlying(mode)];
}

DeletionPolicy ReadDeletionPolicy(JsonView word) {
  const std::string text = word.Text();
  if (text == "DeleteWorkers") return DeletionPolicy::kWorkers;
  if (text == "DeleteCluster") return DeletionPolicy::kCluster;
  if (text == "DeleteSelf") return DeletionPolicy::kSelf;
  return DeletionPolicy::kNone;
}

JobSpec JobSpec::Read(JsonView spec) {
  JobSpec job{.fields = spec,
              .job_id = spec["jobId"].Text(),
              .selected_cluster = spec["clusterSelector"][label::kCluster].Text(),
              .backoff_limit = spec["backoffLimit"].Int().value_or(0),
              .active_deadline = ReadSeconds(spec["activeDeadlineSeconds"]),
              .pre_running_deadline = ReadSeconds(spec["preRunningDeadlineSeconds"])};
  const Strings& modes = SubmissionModeNames();
  if (const auto mode = std::ranges::find(modes, spec["submissionMode"].Text());
      mode != modes.end()) {
    job.mode = static_cast<SubmissionMode>(mode - modes.begin());
  }
  if (job.owns_cluster()) {
    job.suspend = spec["suspend"].IsTrue() && spec["shutdownAfterJobFinishes"].IsTrue();
    job.deletion_rules = ReadDeletionRules(spec);
  }
  return job;
}

bool DescribesSweepCluster(JsonView job) {
  return job["metadata"]["labels"][label::kSweep].exists() &&
         job["spec"]["rayClusterSpec"].exists() &&
         job["spec"]["clusterSelector"][label::kCluster].exists();
}

JsonView OwnClusterSpec(Kind kind, JsonView object) {
  const bool has_own = HasJobSpec(kind) ? JobSpec::Read(WorkloadSpec(kind, object)).owns_cluster()
                                        : kind == Kind::kRayCluster || kind == Kind::kRayService;
  return has_own || DescribesSweepCluster(object) ? ClusterSpecField(kind, object) : JsonView();
}

Result<JsonObject> ParseRuntimeEnv(std::string_view yaml) {
  auto documents = ReadYaml(yaml);
  if (!documents) {
    return Fail(Code::kInvalid, "is not valid YAML: on its line {}, {}",
                documents.error().position.line, documents.error().message);
  }
  if (documents->empty()) return JsonObject();
  if (documents->size() > 1 || !documents->front().value.is_object()) {
    return Fail(Code::kInvalid, "must hold one YAML mapping, such as `pip: [numpy]`");
  }
  return std::move(documents->front().value.get_object());
}

Result<JsonObject> ParseEntrypointResources(std::string_view json) {
  if (Trim(json).empty()) return JsonObject();
  Result<Json> value = ParseJson(json);
  const auto is_amount = [](const auto& entry) { return entry.value().is_number(); };
  if (!value || !value->is_object() || !std::ranges::all_of(value->get_object(), is_amount)) {
    return Fail(Code::kInvalid, "must hold a JSON object of numbers, such as {{\"TPU\": 4}}");
  }
  return std::move(value->get_object());
}

}  // namespace heliostat
