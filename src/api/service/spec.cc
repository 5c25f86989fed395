#include "api/service/spec.h"

#include "api/labels.h"
#include "api/service/serve_config.h"

namespace heliostat {
namespace {

UpgradeStrategy ReadStrategy(JsonView spec, JsonView annotations) {
  const std::string type = spec["upgradeStrategy"]["type"].Text();
  const std::string ours = annotations[annotation::kUpgradeStrategy].Text();
  if (type == "None") return UpgradeStrategy::kNone;
  if (type == "NewClusterWithIncrementalUpgrade") return UpgradeStrategy::kIncremental;
  if (ours == "Recreate") return UpgradeStrategy::kRecreate;
  return ours == "RollingUpdate" ? UpgradeStrategy::kRollingUpdate : UpgradeStrategy::kNewCluster;
}

int64_t AsStepSize(int64_t percent) { return std::clamp<int64_t>(percent, 1, 100); }

Seconds AsDelay(int64_t seconds) { return Seconds(std::clamp<int64_t>(seconds, 0, INT32_MAX)); }

}  // namespace

ServiceSpec ServiceSpec::Read(JsonView service) {
  const JsonView spec = service["spec"];
  const JsonView annotations = service["metadata"]["annotations"];
  const auto duration = [&](std::string_view key) {
    return ParseDuration(annotations[key].Text());
  };
  ServiceSpec read{.fields = spec,
                   .cluster = spec["rayClusterConfig"],
                   .config_text = spec["serveConfigV2"].Text(),
                   .config = ParseServeConfig(spec["serveConfigV2"].Text()),
                   .strategy = ReadStrategy(spec, annotations),
                   .initializing_timeout = duration(annotation::kInitializingTimeout),
                   .excludes_head = spec["excludeHeadPodFromServeSvc"].IsTrue(),
                   .suspend = spec["suspend"].IsTrue()};
  read.deletion_delay =
      AsDelay(spec["rayClusterDeletionDelaySeconds"].Int().value_or(read.deletion_delay.count()));
  read.drain_timeout = duration(annotation::kDrainTimeout).value_or(read.drain_timeout);
  read.upgrade_timeout = duration(annotation::kUpgradeTimeout).value_or(read.upgrade_timeout);
  if (read.strategy == UpgradeStrategy::kRollingUpdate)
    read.max_surge =
        AsStepSize(ParsePercentage(annotations[annotation::kMaxSurge].Text()).value_or(25));
  if (read.strategy == UpgradeStrategy::kIncremental) {
    const JsonView options = spec["upgradeStrategy"]["clusterUpgradeOptions"];
    read.max_surge = AsStepSize(options["maxSurgePercent"].Int().value_or(100));
    read.traffic_step = AsStepSize(options["stepSizePercent"].Int().value_or(100));
    read.step_interval = AsDelay(options["intervalSeconds"].Int().value_or(0));
    const std::string gateway = annotations[annotation::kGateway].Text();
    const Halves halves = Cut(gateway, "/");
    read.gateway = halves.found ? Key{std::string(halves.before), std::string(halves.after)}
                                : Key{.name = gateway};
  }
  return read;
}

int64_t ServiceSpec::MaxClusters() const {
  if (strategy == UpgradeStrategy::kRecreate) return 1;
  return moves_in_steps() ? 2 : 3;
}

std::string ServeServiceNameOf(const Object& service) {
  const std::string chosen = service["spec"]["serveService"]["metadata"]["name"].Text();
  return chosen.empty() ? service.name() + "-serve-svc" : chosen;
}

std::optional<int64_t> ParsePercentage(std::string_view text) {
  return ParseInt(Trim(text.ends_with('%') ? text.substr(0, text.size() - 1) : text));
}

}  // namespace heliostat
