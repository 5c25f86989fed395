#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/retention.h"
#include "base/error.h"
#include "notify/config.h"
#include "plan/settings.h"

namespace heliostat {

// The operator's configuration, with KubeRay's defaults.
struct OperatorOptions {
  // Returns these options with the config file and the environment applied, and validates them.
  Result<OperatorOptions> Resolve(const StringMap& environment) const;
  // Returns the config file's keys that differ in `other` and take effect only after a restart.
  Strings NeedingRestart(const OperatorOptions& other) const;

  // Reads KubeRay's `Configuration` file, which overrides the flags.
  Result<> ReadConfigFile(const std::string& path);
  Result<> ReadEnvironment(const StringMap& environment);
  Result<> ChooseBatchScheduler();
  // Fails on an option that is invalid.
  Result<> Check() const;

  std::string config_file;
  Settings settings;
  std::string history_folder;
  bool history_is_temporary = false;
  std::string history_address = ":8084";
  Retention retention;
  NotificationConfig notifications;
  std::string watch_namespaces;  // Separated by commas.
  std::string metrics_address = ":8080";
  std::string probe_address = ":8082";
  bool object_metrics = false;
  bool leader_election = true;
  std::string lease_namespace;
  // Without a limit, the API server's own priority and fairness hold the operator back.
  std::optional<double> requests_per_second;
  int64_t burst = 200;
  bool use_proxy = false;
  std::string feature_gates;
  std::string batch_scheduler;
  bool enable_batch_scheduler = false;
  bool prefers_ingress = false;  // Even on OpenShift.
  bool serves_webhooks = false;  // With the certificate that KubeRay's manifests mount.
  // Names a ValidatingWebhookConfiguration to serve, with a certificate that the operator makes.
  std::string webhook_configuration;
  std::string webhook_address = ":9443";
  std::optional<int64_t> concurrency;
  Strings notices;  // Says which of the given options have no effect here.
  std::string log_format = "json";
  std::string log_file;
  std::string log_file_format = "json";
};

}  // namespace heliostat
