#pragma once

#include <cstdint>
#include <string>

#include "api/retention.h"
#include "base/error.h"
#include "plan/settings.h"

namespace heliostat {

// The operator's configuration, with KubeRay's defaults.
struct OperatorOptions {
  // These flags, with the config file and the environment applied, and checked.
  Result<OperatorOptions> Resolve(const StringMap& environment) const;
  // The names, as in the config file, of those that differ in `other` and are only read at the
  // start.
  Strings NeedingRestart(const OperatorOptions& other) const;

  // KubeRay's `Configuration` file. What it sets beats the flags.
  Result<> ReadConfigFile(const std::string& path);
  // KubeRay's environment variables.
  Result<> ReadEnvironment(const StringMap& environment);
  // Refuses by name what we cannot honour.
  Result<> Check() const;

  std::string config_file;
  Settings settings;
  std::string history_folder;
  bool history_is_temporary = false;
  std::string history_address = ":8084";
  Retention retention;
  std::string watch_namespaces;  // Separated by commas.
  std::string metrics_address = ":8080";
  std::string probe_address = ":8082";
  bool object_metrics = false;
  bool leader_election = true;
  std::string lease_namespace;
  double requests_per_second = 100;
  int64_t burst = 200;
  bool use_proxy = false;
  std::string feature_gates;
  std::string batch_scheduler;
  bool enable_batch_scheduler = false;
  std::string log_format = "json";
  std::string log_file;
  std::string log_file_format = "json";
};

}  // namespace heliostat
