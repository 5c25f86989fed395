#include "api/rules.h"

#include "api/labels.h"
#include "api/schema.h"
#include "api/service/serve_config.h"
#include "api/service/spec.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

void CheckIncrementalOptions(const Field& options) {
  if (!options.exists()) {
    options.Under("MissingField").Report("is required for NewClusterWithIncrementalUpgrade");
    return;
  }
  const int64_t surge = options["maxSurgePercent"].Int().value_or(100);
  if (surge < 0 || surge > 100) options["maxSurgePercent"].Report("must be from 0 to 100");
  if (const int64_t step = options["stepSizePercent"].Int().value_or(0); step < 0 || step > surge)
    options["stepSizePercent"].Report("must be from 0 to maxSurgePercent, which is {}", surge);
  if (options["intervalSeconds"].Int().value_or(0) <= 0)
    options["intervalSeconds"].Report("must be above 0");
  if (options["gatewayClassName"].Text().empty())
    options["gatewayClassName"].Report("must not be empty");
}

void CheckServiceAnnotations(const Field& annotations, const ServiceSpec& spec) {
  for (const std::string_view key :
       {annotation::kInitializingTimeout, annotation::kUpgradeTimeout, annotation::kDrainTimeout}) {
    const std::string text = annotations[key].Text();
    if (!text.empty() && ParseDuration(text).value_or(0s) <= 0s)
      annotations[key].Report("must be a time above zero, such as 30m");
  }
  const Field strategy = annotations[annotation::kUpgradeStrategy];
  Schema::OneOf("Recreate RollingUpdate").Check(strategy);
  if (spec.strategy == UpgradeStrategy::kNone || spec.strategy == UpgradeStrategy::kIncremental)
    strategy.Forbid("conflicts with spec.upgradeStrategy.type; keep one of them");
  const Field surge = annotations[annotation::kMaxSurge];
  if (spec.strategy != UpgradeStrategy::kRollingUpdate) {
    surge.Forbid(Format("needs the annotation {}: RollingUpdate", annotation::kUpgradeStrategy));
  } else if (surge.exists() && ParsePercentage(surge.Text()) != spec.max_surge) {
    surge.Report("must be from 1% to 100%");
  }
  const Field gateway = annotations[annotation::kGateway];
  if (spec.strategy != UpgradeStrategy::kIncremental) {
    gateway.Forbid("needs upgradeStrategy.type: NewClusterWithIncrementalUpgrade");
  } else if (gateway.exists() && (CheckDnsName(spec.gateway.name) ||
                                  (!spec.gateway.ns.empty() && CheckDnsLabel(spec.gateway.ns)))) {
    gateway.Report("must be a Gateway's NAME or NAMESPACE/NAME");
  }
}

void CheckServeConfigText(const Field& text) {
  if (text.Text().size() > kMaxServeConfigBytes) {
    text.Report("is over the limit of {}", FormatBytes(kMaxServeConfigBytes));
    return;
  }
  text.CheckAsYaml([](const Field& config) {
    if (!config.json().is_object())
      config.Report("must hold a YAML mapping, with the key `applications`");
  });
}

}  // namespace

void CheckServiceRules(const Field& service) {
  const ServiceSpec read = ServiceSpec::Read(service);
  const Field spec = service["spec"];
  const Field cluster = spec["rayClusterConfig"];
  CheckClusterRules(cluster, service["metadata"]);
  cluster["upgradeStrategy"]["type"].Forbid("cannot be used in a RayService's cluster");
  if (const Field name = cluster["headGroupSpec"]["headService"]["metadata"]["name"];
      !name.Text().empty())
    name.Forbid("cannot be set, since each of the service's clusters needs its own head Service");
  if (const Field name = spec["serveService"]["metadata"]["name"]; !name.Text().empty())
    name.CheckName(CheckServiceName(name.Text()));
  if (spec["rayClusterDeletionDelaySeconds"].Int().value_or(0) < 0)
    spec["rayClusterDeletionDelaySeconds"].Report("must not be negative");
  Schema::OneOf("NewCluster None NewClusterWithIncrementalUpgrade")
      .Check(spec["upgradeStrategy"]["type"]);
  if (read.strategy == UpgradeStrategy::kIncremental)
    CheckIncrementalOptions(spec["upgradeStrategy"]["clusterUpgradeOptions"]);
  if (read.moves_in_steps() && !cluster["enableInTreeAutoscaling"].IsTrue())
    cluster["enableInTreeAutoscaling"].Report(
        "must be true for an upgrade in steps, since the autoscaler moves the pods");
  CheckServiceAnnotations(service["metadata"]["annotations"].Under("InvalidAnnotation"), read);
  CheckServeConfigText(spec["serveConfigV2"].Under("InvalidServeConfig"));
}

}  // namespace heliostat
