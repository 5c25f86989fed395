#include "daemons/operator/options.h"

#include <algorithm>

#include "api/core/schema.h"
#include "api/settings_file.h"

namespace heliostat {
namespace {

const Schema& ConfigSchema() {
  using S = Schema;
  const S encoder = S::OneOf("json console");
  static const S kSchema = S::Record({{"apiVersion", S::OneOf("config.ray.io/v1alpha1")},
                                      {"kind", S::OneOf("Configuration")},
                                      {"metricsAddr", S::Text()},
                                      {"probeAddr", S::Text()},
                                      {"enableLeaderElection", S::Boolean()},
                                      {"leaderElectionNamespace", S::Text()},
                                      {"watchNamespace", S::Text()},
                                      {"reconcileConcurrency", S::Integer()},
                                      {"qps", S::Number()},
                                      {"burst", S::Integer()},
                                      {"logFile", S::Text()},
                                      {"logFileEncoder", encoder},
                                      {"logStdoutEncoder", encoder},
                                      {"batchScheduler", S::Text()},
                                      {"enableBatchScheduler", S::Boolean()},
                                      {"useKubernetesProxy", S::Boolean()},
                                      {"enableMetrics", S::Boolean()},
                                      {"deleteRayJobAfterJobFinishes", S::Boolean()},
                                      {"headSidecarContainers", S::ListOf(S::Any())},
                                      {"workerSidecarContainers", S::ListOf(S::Any())},
                                      {"defaultContainerEnvs", CoreSchema("list of EnvVar")},
                                      {"retention", Retention::ConfigSchema()},
                                      {"defaultPodLabels", S::MapOf(S::Text())},
                                      {"defaultPodAnnotations", S::MapOf(S::Text())}});
  return kSchema;
}

Result<> CheckFeatureGate(std::string_view setting) {
  // Only the gates of RayCronJob and RayService have an effect. Each other feature is always on, or
  // else is refused in the object that asks for it.
  static const Strings kGates = Words(
      "RayClusterStatusConditions RayJobDeletionPolicy RayMultiHostIndexing "
      "RayService RayServiceIncrementalUpgrade "
      "RayCronJob SidecarSubmitterRestart RayClusterNetworkPolicy GCSFaultToleranceEmbeddedStorage "
      "RayClusterMTLS RayClusterHistoryServer KubernetesWAS");
  const Halves halves = Cut(Trim(setting), "=");
  if (std::ranges::count(kGates, halves.before) == 0) {
    return Fail(Code::kInvalid, "there is no feature gate \"{}\"{}", halves.before,
                Suggestion(halves.before, kGates));
  }
  if (halves.after != "true" && halves.after != "false") {
    return Fail(Code::kInvalid, "the feature gate {} must be set to true or false", halves.before);
  }
  return {};
}

}  // namespace

Result<OperatorOptions> OperatorOptions::Resolve(const StringMap& environment) const {
  OperatorOptions resolved = *this;
  if (!config_file.empty()) TRY(resolved.ReadConfigFile(config_file));
  TRY(resolved.ReadEnvironment(environment));
  TRY(resolved.Check());
  for (const std::string& gate : Split(feature_gates, ',')) {
    const Halves halves = Cut(Trim(gate), "=");
    if (halves.after == "false") resolved.settings.disabled_gates.emplace_back(halves.before);
  }
  return resolved;
}

Strings OperatorOptions::NeedingRestart(const OperatorOptions& other) const {
  Strings names;
  const auto compare = [&](const char* name, auto field) {
    if (this->*field != other.*field) names.emplace_back(name);
  };
  compare("metricsAddr", &OperatorOptions::metrics_address);
  compare("probeAddr", &OperatorOptions::probe_address);
  compare("enableLeaderElection", &OperatorOptions::leader_election);
  compare("leaderElectionNamespace", &OperatorOptions::lease_namespace);
  compare("watchNamespace", &OperatorOptions::watch_namespaces);
  compare("qps", &OperatorOptions::requests_per_second);
  compare("burst", &OperatorOptions::burst);
  compare("useKubernetesProxy", &OperatorOptions::use_proxy);
  compare("logFile", &OperatorOptions::log_file);
  compare("logFileEncoder", &OperatorOptions::log_file_format);
  compare("logStdoutEncoder", &OperatorOptions::log_format);
  return names;
}

Result<> OperatorOptions::ReadConfigFile(const std::string& path) {
  Json json;
  TRY(ReadSettingsFile(path, ConfigSchema(), [&](const Field& root) {
    json = root.json();
    retention = Retention::Read(root["retention"]);
  }));
  const JsonView config = json;
  const auto text = [&](std::string_view name, std::string& value) {
    value = config[name].Text(value);
  };
  const auto flag = [&](std::string_view name, bool& value) {
    value = config[name].exists() ? config[name].IsTrue() : value;
  };
  const auto list = [&](std::string_view name, JsonArray& value) {
    for (const JsonView item : config[name].Items()) value.push_back(item.json());
  };
  text("metricsAddr", metrics_address);
  text("probeAddr", probe_address);
  text("leaderElectionNamespace", lease_namespace);
  text("watchNamespace", watch_namespaces);
  text("logFile", log_file);
  text("logFileEncoder", log_file_format);
  text("logStdoutEncoder", log_format);
  text("batchScheduler", batch_scheduler);
  flag("enableLeaderElection", leader_election);
  flag("enableBatchScheduler", enable_batch_scheduler);
  flag("useKubernetesProxy", use_proxy);
  flag("enableMetrics", object_metrics);
  flag("deleteRayJobAfterJobFinishes", settings.delete_finished_jobs);
  list("headSidecarContainers", settings.head_sidecars);
  list("workerSidecarContainers", settings.worker_sidecars);
  list("defaultContainerEnvs", settings.default_env);
  requests_per_second = config["qps"].Number().value_or(requests_per_second);
  burst = config["burst"].Int().value_or(burst);
  settings.default_pod_labels = config["defaultPodLabels"].TextFields();
  settings.default_pod_annotations = config["defaultPodAnnotations"].TextFields();
  return {};
}

Result<> OperatorOptions::ReadEnvironment(const StringMap& environment) {
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, bool*>>{
           {"ENABLE_INIT_CONTAINER_INJECTION", &settings.inject_init_container},
           {"ENABLE_PROBES_INJECTION", &settings.inject_probes},
           {"ENABLE_LOGIN_SHELL", &settings.login_shell},
           {"ENABLE_ZERO_DOWNTIME", &settings.upgrade_services},
           {"ENABLE_DETERMINISTIC_HEAD_POD_NAME", &settings.fixed_head_name},
           {"ENABLE_RAY_HEAD_CLUSTER_IP_SERVICE", &settings.head_cluster_ip},
           {"ENABLE_RANDOM_POD_DELETE", &settings.delete_unnamed_workers},
           {"ENABLE_GCS_FT_REDIS_CLEANUP", &settings.clean_redis},
           {"DELETE_RAYJOB_CR_AFTER_JOB_FINISHES", &settings.delete_finished_jobs}}) {
    const std::string text = Lower(Lookup(environment, name));
    if (text.empty()) continue;
    if (text != "true" && text != "false")
      return Fail(Code::kInvalid, "{} must be true or false", name);
    *value = text == "true";
  }
  constexpr const char* kStatusCheckTimeout = "RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS";
  for (const auto& [name, value] :
       {std::pair(kStatusCheckTimeout, &settings.status_check_timeout),
        std::pair("RAYJOB_DEPLOYMENT_STATUS_TRANSITION_GRACE_PERIOD_SECONDS",
                  &settings.submitter_grace)}) {
    const std::string text = Lookup(environment, name);
    if (text.empty()) continue;
    const int64_t seconds = ParseInt(text).value_or(-1);
    if (seconds < 0 || seconds > INT32_MAX)
      return Fail(Code::kInvalid, "{} must be a number of seconds", name);
    *value = Seconds(seconds);
  }
  settings.timeout_fails_live_head = !Lookup(environment, kStatusCheckTimeout).empty();
  if (const std::string domain = Lookup(environment, "CLUSTER_DOMAIN"); !domain.empty())
    settings.cluster_domain = domain;
  if (Lower(Lookup(environment, "ENABLE_WEBHOOKS")) == "true") {
    return Fail(
        Code::kInvalid,
        "ENABLE_WEBHOOKS is not supported; an invalid object gets a status and an event instead");
  }
  return {};
}

Result<> OperatorOptions::Check() const {
  if (enable_batch_scheduler || (!batch_scheduler.empty() && batch_scheduler != "default")) {
    return Fail(Code::kInvalid,
                "--batch-scheduler and --enable-batch-scheduler are not supported yet");
  }
  for (const std::string& gate : Split(feature_gates, ',')) {
    if (!Trim(gate).empty()) TRY(CheckFeatureGate(gate));
  }
  for (const std::string& ns : Split(watch_namespaces, ',')) {
    if (const Complaint complaint = CheckDnsLabel(Trim(ns))) {
      return Fail(Code::kInvalid, "the namespace \"{}\" {}", ns, *complaint);
    }
  }
  if (!(requests_per_second > 0) || burst < 1)
    return Fail(Code::kInvalid, "--qps and --burst must be above 0");
  return {};
}

}  // namespace heliostat
