#include "plan/lint/lint.h"

#include "api/job/spec.h"
#include "api/labels.h"
#include "plan/lint/rules.h"

namespace heliostat {
namespace {

constexpr std::string_view kClusterLeftRunning = "ClusterLeftRunning";

struct Rule {
  std::string_view name;
  void (*check)(const Field& spec);
};

constexpr Rule kJobRules[] = {{"IgnoredBesideArguments", lint::CheckLightArguments},
                              {"UnknownRuntimeEnvKey", lint::CheckRuntimeEnvKeys},
                              {"UnquotedEnvVar", lint::CheckRuntimeEnvValues},
                              {"UnknownPodField", lint::CheckSubmitterFields}};
constexpr Rule kClusterRules[] = {{"TpuTopologyMismatch", lint::CheckTopology},
                                  {"HeadTakesTasks", lint::CheckHeadCpus},
                                  {"UnknownStartFlag", lint::CheckStartFlags},
                                  {"HeadOnlyFlag", lint::CheckHeadOnlyFlags},
                                  {"UnknownPodField", lint::CheckPodFields},
                                  {"DnsBlocked", lint::CheckDnsEgress},
                                  {"HeadEgressBlocked", lint::CheckHeadEgress},
                                  {"RayLacksRocksDb", lint::CheckRocksDbVersion},
                                  {"UnknownStorageBackend", lint::CheckCollectorBackend},
                                  {"NoServiceAccount", lint::CheckTokenAccounts}};
constexpr Rule kServiceRules[] = {{"UnknownServeKey", lint::CheckServeKeys},
                                  {"ServePortMismatch", lint::CheckServePort},
                                  {"NoServeEndpoint", lint::CheckProxyLocation},
                                  {"ServeIngressBlocked", lint::CheckServeIngress},
                                  {"SharedGcsClaim", lint::CheckSharedClaim}};

// These rules run only before submission. Afterwards the pods show whether there is a problem.
constexpr Rule kPreflightRules[] = {{"HeadTooSmall", lint::CheckHeadSize},
                                    {"ObjectStoreTooSmall", lint::CheckObjectStore},
                                    {"NoDashboardPort", lint::CheckDashboardPort},
                                    {"NoImage", lint::CheckImages}};

void Apply(std::span<const Rule> rules, const Field& spec) {
  for (const Rule& rule : rules) rule.check(spec.Under(rule.name));
}

void ApplyJobRules(Kind kind, const Field& job) {
  const Field spec = WorkloadSpec(kind, job);
  if (job["metadata"]["annotations"][annotation::kEntrypointParsing].Text().empty())
    lint::CheckEscapes(spec.Under(kEscapedEntrypoint));
  Apply(kJobRules, spec);
}

// Returns the spec of the object's own cluster, or an absent field if the object has none.
Field ClusterOf(Kind kind, JsonView object, Problems& problems) {
  if (!OwnClusterSpec(kind, object).exists()) return {JsonView(), problems};
  return ClusterSpecField(kind, Field(object, problems));
}

}  // namespace

Problems LintJob(JsonView job) {
  Problems problems;
  ApplyJobRules(Kind::kRayJob, Field(job, problems));
  return problems;
}

Problems LintCluster(JsonView cluster) {
  Problems problems;
  Apply(kClusterRules, Field(cluster, problems)["spec"]);
  return problems;
}

Problems Lint(Kind kind, JsonView object) {
  Problems problems;
  const Field root(object, problems);
  if (HasJobSpec(kind)) ApplyJobRules(kind, root);
  if (kind == Kind::kRayService) Apply(kServiceRules, root["spec"]);
  if (kind == Kind::kRayCronJob) {
    // Nothing adds clean-up to a scheduled job, so each tick would leave one more cluster running.
    lint::CheckCleanUp(WorkloadSpec(kind, root).Under(kClusterLeftRunning));
    lint::CheckScheduleComes(root.Under("NeverScheduled"));
  }
  if (const Field cluster = ClusterOf(kind, object, problems); cluster.exists()) {
    Apply(kClusterRules, cluster);
    Apply(kPreflightRules, cluster);
  }
  return problems;
}

Problems LintCleanUp(Kind kind, JsonView object) {
  if (kind != Kind::kRayJob) return {};
  Problems problems;
  lint::CheckCleanUp(Field(object, problems)["spec"].Under(kClusterLeftRunning));
  return problems;
}

Problems LintKeys(Kind kind, JsonView object, std::span<const JsonView> data_objects) {
  constexpr std::string_view kRule = "MissingKey";
  Problems problems;
  lint::CheckKeys(WorkloadSpec(kind, Field(object, problems)).Under(kRule),
                  ClusterOf(kind, object, problems).Under(kRule), data_objects);
  return problems;
}

Problems LintFit(Kind kind, JsonView object, std::span<const Object> nodes) {
  Problems problems;
  const Field cluster = ClusterOf(kind, object, problems);
  if (cluster.exists()) lint::CheckFit(cluster.Under("FitsNoNode"), nodes);
  return problems;
}

}  // namespace heliostat
