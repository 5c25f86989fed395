#pragma once

#include <optional>

#include "api/core/object.h"

namespace heliostat {

enum class UpgradeStrategy : uint8_t {
  kNewCluster,
  kNone,
  kIncremental,  // KubeRay's NewClusterWithIncrementalUpgrade, which moves traffic with a Gateway.
  // An annotation chooses these two, which are named as in a Deployment.
  kRecreate,
  kRollingUpdate,
};

// A RayService's spec and settings, read leniently: what is absent or invalid takes its default.
// The views point into the object that was read.
struct ServiceSpec {
  static ServiceSpec Read(JsonView service);

  bool moves_in_steps() const {
    return strategy == UpgradeStrategy::kIncremental || strategy == UpgradeStrategy::kRollingUpdate;
  }
  // The most RayClusters that the service has at one time, including those that are being deleted.
  int64_t MaxClusters() const;

  JsonView fields;
  JsonView cluster;
  std::string config_text;
  Json config;  // Is null if the text cannot be parsed.
  UpgradeStrategy strategy = UpgradeStrategy::kNewCluster;
  // An upgrade adds capacity and moves traffic in steps of these sizes, which are percentages.
  int64_t max_surge = 100;
  int64_t traffic_step = 100;
  Seconds step_interval{};
  Key gateway;  // The existing Gateway to attach to. Without a name, the service gets its own.
  Seconds deletion_delay = 60s;
  Duration drain_timeout = 10min;
  Duration upgrade_timeout = 1h;
  std::optional<Duration> initializing_timeout;
  bool excludes_head = false;
  bool suspend = false;
};

// Returns the name of the Service that takes a RayService's requests.
std::string ServeServiceNameOf(const Object& service);

// Parses "25%" or "25".
std::optional<int64_t> ParsePercentage(std::string_view text);

}  // namespace heliostat
