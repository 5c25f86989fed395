#include "daemons/operator/options.h"

#include <gmock/gmock.h>

#include "base/testing.h"
#include "daemons/operator/discovery.h"

namespace heliostat {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class ConfiguringTheOperator : public ::testing::Test {
 protected:
  std::string Read(std::string_view text) {
    CHECK(WriteFile(folder_ / "config.yaml", text));
    return OutcomeOf(options_.ReadConfigFile(folder_ / "config.yaml"));
  }

  ScratchFolder folder_;
  OperatorOptions options_;
};

TEST_F(ConfiguringTheOperator, TheFileBeatsTheFlagsOnlyWhereItSpeaks) {
  options_ = {.watch_namespaces = "flag", .probe_address = ":1", .use_proxy = true};
  EXPECT_EQ(Read("apiVersion: config.ray.io/v1alpha1\nkind: Configuration\nwatchNamespace: a,b\n"
                 "enableLeaderElection: false\nqps: 2.5\ndefaultPodLabels: {team: x}\n"
                 "headSidecarContainers: [{name: logs}]"),
            "ok");
  EXPECT_EQ(options_.watch_namespaces, "a,b");
  EXPECT_FALSE(options_.leader_election);
  EXPECT_EQ(options_.requests_per_second, 2.5);
  EXPECT_EQ(options_.settings.default_pod_labels, (StringMap{{"team", "x"}}));
  EXPECT_EQ(Json(options_.settings.head_sidecars), FromYaml("[{name: logs}]"));
  EXPECT_EQ(options_.probe_address, ":1");
  EXPECT_TRUE(options_.use_proxy);
}

TEST_F(ConfiguringTheOperator, AMistakeInTheFileIsPlaced) {
  EXPECT_THAT(Read("qps: 1\nwatchNamespaces: a"),
              AllOf(HasSubstr("config.yaml:2:1: "), HasSubstr("did you mean \"watchNamespace\"?")));
  EXPECT_THAT(Read("burst: many"), HasSubstr("burst"));
}

TEST_F(ConfiguringTheOperator, ReadsKubeRaysVariables) {
  EXPECT_EQ(OutcomeOf(options_.ReadEnvironment({{"ENABLE_PROBES_INJECTION", "False"},
                                                {"ENABLE_INIT_CONTAINER_INJECTION", ""},
                                                {"RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS", "9"},
                                                {"CLUSTER_DOMAIN", "corp"}})),
            "ok");
  EXPECT_FALSE(options_.settings.inject_probes);
  EXPECT_TRUE(options_.settings.inject_init_container);
  EXPECT_EQ(options_.settings.status_check_timeout, 9s);
  EXPECT_EQ(options_.settings.cluster_domain, "corp");
  for (const auto& [name, value] : StringMap{{"ENABLE_LOGIN_SHELL", "yes"},
                                             {"RAYJOB_STATUS_CHECK_TIMEOUT_SECONDS", "-1"},
                                             {"ENABLE_WEBHOOKS", "1"}}) {
    EXPECT_THAT(OutcomeOf(options_.ReadEnvironment({{name, value}})),
                HasSubstr("Invalid: " + name));
  }
}

TEST_F(ConfiguringTheOperator, RefusesByNameWhatItCannotHonour) {
  for (const auto& [options, outcome] : std::vector<std::pair<OperatorOptions, std::string>>{
           {{.watch_namespaces = "a, b",
             .feature_gates = "RayCronJob=false, RayJobDeletionPolicy=true,",
             .batch_scheduler = "default"},
            "ok"},
           {{.batch_scheduler = "vulcan"},
            R"(Invalid: there is no batch scheduler "vulcan"; choose from volcano,)"},
           {{.batch_scheduler = "yunikorn", .enable_batch_scheduler = true},
            "Invalid: give only one of"},
           {{.feature_gates = "KubernetesWAS=true", .batch_scheduler = "volcano"},
            "Invalid: give only one of"},
           {{.feature_gates = "RayCronJobs=true"},
            R"(Invalid: there is no feature gate "RayCronJobs"; did you mean "RayCronJob"?)"},
           {{.feature_gates = "RayCronJob"}, "Invalid: the feature gate RayCronJob must be set"},
           {{.watch_namespaces = "a,B"}, "Invalid: the namespace \"B\""},
           {{.burst = 0}, "Invalid: --qps and --burst must be above 0"},
       }) {
    EXPECT_THAT(OutcomeOf(options.Resolve({})), ::testing::StartsWith(outcome));
  }
}

TEST_F(ConfiguringTheOperator, EachGateAndFlagWorksOrSaysThatItDoesNot) {
  options_ = {.feature_gates =
                  "RayMultiHostIndexing=false,RayClusterMTLS=false,KubernetesWAS=true,"
                  "SidecarSubmitterRestart=true",
              .concurrency = 4};
  OperatorOptions resolved =
      options_.Resolve({{"RAYCLUSTER_DEFAULT_REQUEUE_SECONDS_ENV", "9"}}).value();
  EXPECT_EQ(resolved.settings.batch_scheduler, "kubernetes");
  EXPECT_TRUE(resolved.settings.restart_sidecar);
  Discovery().ApplyTo(resolved);
  EXPECT_FALSE(resolved.settings.restart_sidecar);
  EXPECT_THAT(
      resolved.notices,
      ::testing::ElementsAre(HasSubstr("REQUEUE_SECONDS_ENV has no effect"),
                             HasSubstr("RayClusterMTLS=false means that tlsOptions is refused"),
                             HasSubstr("RayMultiHostIndexing=false has no effect"),
                             HasSubstr("reconcile-concurrency has no effect"),
                             HasSubstr("needs Kubernetes 1.35")));
}

}  // namespace
}  // namespace heliostat
