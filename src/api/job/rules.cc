#include "api/rules.h"

#include <map>

#include "api/job/retry.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "api/schema.h"

namespace heliostat {
namespace {

void CheckAtLeast(const Field& number, int least) {
  if (number.Number().value_or(least) < least) number.Report("must be at least {}", least);
}

template <typename T>
void CheckParses(const Field& field, const Result<T>& parsed) {
  if (!parsed) field.Check(parsed.error().message);
}

void CheckCluster(const Field& spec, const Field& metadata, const JobSpec& parsed) {
  const Field selector = spec["clusterSelector"];
  if (!parsed.owns_cluster()) {
    selector[label::kCluster].CheckName(CheckServiceName(parsed.selected_cluster, 53));
    // Kueue's webhook suspends every job that has its label, but Kueue never resumes one that
    // selects a cluster. So `suspend` is allowed on such a job, and has no effect.
    if (spec["suspend"].IsTrue() && !metadata["labels"][label::kKueueQueue].exists())
      spec["suspend"].Forbid("cannot be used with clusterSelector");
    if (parsed.backoff_limit > 0 && !RetryPolicy::Read(metadata["annotations"]).on_same_cluster) {
      spec["backoffLimit"].Forbid(Format("must be 0 with clusterSelector, unless {} is true",
                                         annotation::kRetryOnSameCluster));
    }
    if (parsed.mode == SubmissionMode::kSidecar) {
      spec["submissionMode"].Forbid("SidecarMode cannot be used with clusterSelector");
    }
  } else if (!selector.Fields().empty()) {
    selector.Report("must name a cluster under the key {}", label::kCluster);
  } else if (const Field cluster = spec["rayClusterSpec"]; !cluster.exists()) {
    spec.Under("MissingField").Report("needs rayClusterSpec or clusterSelector");
  } else {
    CheckClusterRules(cluster, metadata);
    cluster["upgradeStrategy"]["type"].Forbid("cannot be used in a RayJob's cluster");
  }
}

void CheckSubmission(const Field& spec, const JobSpec& parsed) {
  if (!spec["submissionMode"].Text().empty()) {
    Schema::OneOf(Join(SubmissionModeNames(), " "))
        .Check(spec["submissionMode"].Under("UnknownSubmissionMode"));
  }
  CheckParses(spec["runtimeEnvYAML"].Under("InvalidRuntimeEnv"),
              ParseRuntimeEnv(spec["runtimeEnvYAML"].Text()));
  CheckParses(spec["entrypointResources"],
              ParseEntrypointResources(spec["entrypointResources"].Text()));
  if (parsed.mode == SubmissionMode::kInteractive && parsed.backoff_limit > 0) {
    spec["backoffLimit"].Forbid("must be 0 in InteractiveMode");
  }
  const Field submitter = spec["submitterPodTemplate"];
  if (parsed.mode == SubmissionMode::kSidecar) {
    submitter.Forbid("cannot be used in SidecarMode");
    spec["submitterConfig"].Forbid("cannot be used in SidecarMode");
  }
  if (submitter.exists() && !submitter["spec"]["containers"][0].exists()) {
    submitter["spec"]["containers"].Report("needs at least one container");
  }
}

void CheckRetries(const Field& annotations, const JobSpec& parsed) {
  if (!RetryPolicy::Read(annotations).on_same_cluster) return;
  const Field same_cluster = annotations[annotation::kRetryOnSameCluster];
  if (!parsed.job_id.empty())
    same_cluster.Forbid("cannot be used with jobId, since a Ray cluster accepts each id only once");
  if (parsed.mode == SubmissionMode::kSidecar || parsed.mode == SubmissionMode::kInteractive)
    same_cluster.Forbid(Format("cannot be used in {}", NameOf(parsed.mode)));
}

void CheckPolicy(const Field& policy, const Field& spec, const JobSpec& parsed) {
  const DeletionPolicy value = ReadDeletionPolicy(policy);
  if (!parsed.owns_cluster() &&
      (value == DeletionPolicy::kWorkers || value == DeletionPolicy::kCluster)) {
    policy.Report("{} cannot be used with clusterSelector", policy.Text());
  }
  if (value == DeletionPolicy::kWorkers &&
      spec["rayClusterSpec"]["enableInTreeAutoscaling"].IsTrue()) {
    policy.Report("DeleteWorkers cannot be used with enableInTreeAutoscaling");
  }
}

void CheckDeletionRules(const Field& rules, const Field& spec, const JobSpec& parsed) {
  std::map<std::string, std::map<DeletionPolicy, int64_t>> ttls_by_condition;
  for (const Field& rule : rules.Children()) {
    CheckPolicy(rule["policy"], spec, parsed);
    const Field condition = rule["condition"];
    CheckAtLeast(condition["ttlSeconds"], 0);
    if (condition["jobStatus"].exists() == condition["jobDeploymentStatus"].exists()) {
      condition.Report("needs exactly one of jobStatus and jobDeploymentStatus");
      continue;
    }
    const DeletionPolicy policy = ReadDeletionPolicy(rule["policy"]);
    const int64_t ttl = condition["ttlSeconds"].Int().value_or(0);
    auto& ttls =
        ttls_by_condition[condition["jobStatus"].Text(condition["jobDeploymentStatus"].Text())];
    for (const auto& [other, other_ttl] : ttls) {
      if (other == policy) {
        rule["policy"].Report("is given twice for this condition");
      } else if (std::min(other, policy) != DeletionPolicy::kNone && other_ttl != ttl &&
                 (other < policy) != (other_ttl < ttl)) {
        condition["ttlSeconds"].Report(
            "must not decrease from DeleteWorkers to DeleteCluster to DeleteSelf");
      }
    }
    ttls.emplace(policy, ttl);
  }
}

void CheckCleanUp(const Field& spec, const JobSpec& parsed) {
  const bool shuts_down = spec["shutdownAfterJobFinishes"].IsTrue();
  constexpr std::string_view kNeedsShutdown = "needs shutdownAfterJobFinishes: true";
  if (!shuts_down && spec["suspend"].IsTrue() && parsed.owns_cluster())
    spec["suspend"].Report("{}", kNeedsShutdown);
  if (!shuts_down && spec["ttlSecondsAfterFinished"].Int().value_or(0) > 0) {
    spec["ttlSecondsAfterFinished"].Report("{}", kNeedsShutdown);
  }
  const Field strategy = spec["deletionStrategy"];
  if (!strategy.exists()) return;
  const bool on_success = strategy["onSuccess"].exists();
  const bool on_failure = strategy["onFailure"].exists();
  if (const Field rules = strategy["deletionRules"]; !rules.Items().empty()) {
    if (on_success || on_failure) rules.Report("cannot be used with onSuccess or onFailure");
    if (shuts_down) rules.Report("cannot be used with shutdownAfterJobFinishes");
    CheckDeletionRules(rules, spec, parsed);
    return;
  }
  if (!on_success || !on_failure) {
    strategy.Report("needs deletionRules, or both onSuccess and onFailure");
  }
  for (const Field& policy : {strategy["onSuccess"]["policy"], strategy["onFailure"]["policy"]}) {
    CheckPolicy(policy, spec, parsed);
    if (shuts_down && policy.Text() == "DeleteNone") {
      policy.Report("DeleteNone conflicts with shutdownAfterJobFinishes");
    }
  }
}

}  // namespace

void CheckJobRules(const Field& spec, const Field& metadata) {
  const JobSpec parsed = JobSpec::Read(spec);
  for (const char* name :
       {"backoffLimit", "ttlSecondsAfterFinished", "entrypointNumCpus", "entrypointNumGpus"}) {
    CheckAtLeast(spec[name], 0);
  }
  CheckAtLeast(spec["submitterConfig"]["backoffLimit"], 0);
  CheckAtLeast(spec["activeDeadlineSeconds"], 1);
  CheckAtLeast(spec["preRunningDeadlineSeconds"], 1);
  CheckCluster(spec, metadata, parsed);
  CheckSubmission(spec, parsed);
  CheckRetries(metadata["annotations"], parsed);
  CheckCleanUp(spec.Under("InvalidCleanUp"), parsed);
}

}  // namespace heliostat
