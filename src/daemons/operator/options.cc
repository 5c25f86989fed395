#include "daemons/operator/options.h"

#include "api/core/schema.h"
#include "api/settings_file.h"
#include "daemons/operator/feature_gates.h"
#include "net/listen_address.h"
#include "plan/scheduling/batch_scheduler.h"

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
                                      {"notifications", NotificationConfig::ConfigSchema()},
                                      {"defaultPodLabels", S::MapOf(S::Text())},
                                      {"defaultPodAnnotations", S::MapOf(S::Text())}});
  return kSchema;
}

}  // namespace

Result<OperatorOptions> OperatorOptions::Resolve(const StringMap& environment) const {
  OperatorOptions resolved = *this;
  if (!config_file.empty()) TRY(resolved.ReadConfigFile(config_file));
  TRY(resolved.ReadEnvironment(environment));
  TRY(resolved.Check());
  TRY(ApplyFeatureGates(feature_gates, resolved.settings, resolved.notices));
  TRY(resolved.ChooseBatchScheduler());
  if (const auto address = ListenAddress::Parse(history_address))
    resolved.settings.history_port = address->port;
  if (resolved.concurrency)
    resolved.notices.emplace_back(
        "reconcile-concurrency has no effect here, since objects are always reconciled side by "
        "side");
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
  compare("batchScheduler", &OperatorOptions::batch_scheduler);
  compare("enableBatchScheduler", &OperatorOptions::enable_batch_scheduler);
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
    notifications = NotificationConfig::Read(root["notifications"], Path(path).parent_path(),
                                             /*allows_commands=*/false);
    settings.notification_delay = notifications.DelayIfOn();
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
  if (config["qps"].exists()) requests_per_second = config["qps"].Number();
  burst = config["burst"].Int().value_or(burst);
  if (config["reconcileConcurrency"].exists()) concurrency = config["reconcileConcurrency"].Int();
  settings.default_pod_labels = config["defaultPodLabels"].TextFields();
  settings.default_pod_annotations = config["defaultPodAnnotations"].TextFields();
  return {};
}

Result<> OperatorOptions::ReadEnvironment(const StringMap& environment) {
  for (const auto& [name, value] : std::initializer_list<std::pair<const char*, bool*>>{
           {"ENABLE_INIT_CONTAINER_INJECTION", &settings.inject_init_container},
           {"ENABLE_PROBES_INJECTION", &settings.inject_probes},
           {"ENABLE_WEBHOOKS", &serves_webhooks},
           {"USE_INGRESS_ON_OPENSHIFT", &prefers_ingress},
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
  if (!Lookup(environment, "RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV").empty())
    notices.emplace_back(
        "RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV has no effect here, since every change to a "
        "cluster is watched");
  return {};
}

Result<> OperatorOptions::ChooseBatchScheduler() {
  Strings chosen = Words(settings.batch_scheduler);
  if (enable_batch_scheduler) chosen.emplace_back("volcano");
  if (!batch_scheduler.empty() && batch_scheduler != "default") {
    if (BatchSchedulerNamed(batch_scheduler) == nullptr)
      return Fail(Code::kInvalid, "there is no batch scheduler \"{}\"; choose from {}",
                  batch_scheduler, Join(BatchSchedulerNames(), ", "));
    chosen.push_back(batch_scheduler);
  }
  if (chosen.size() > 1)
    return Fail(Code::kInvalid,
                "give only one of --batch-scheduler, --enable-batch-scheduler and the feature gate "
                "KubernetesWAS");
  settings.batch_scheduler = Join(chosen, "");
  return {};
}

Result<> OperatorOptions::Check() const {
  for (const std::string& ns : Split(watch_namespaces, ',')) {
    if (const Complaint complaint = CheckDnsLabel(Trim(ns))) {
      return Fail(Code::kInvalid, "the namespace \"{}\" {}", ns, *complaint);
    }
  }
  if (!(requests_per_second.value_or(1) > 0) || burst < 1)
    return Fail(Code::kInvalid, "--qps and --burst must be above 0");
  return {};
}

}  // namespace heliostat
