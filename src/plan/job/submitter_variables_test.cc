#include <gmock/gmock.h>

#include "plan/job/submission.h"
#include "plan/support.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

constexpr std::string_view kPlainVariables =
    "env: [{name: K, value: '4'}, {name: M, value: x$(K)}, {name: UNUSED, value: u}]";
constexpr std::string_view kSecretVariable =
    "env: [{name: KEY, valueFrom: {secretKeyRef: {name: s, key: k}}}, {name: URL, value: a$(KEY)}]";
constexpr std::string_view kAllOfAConfigMap = "envFrom: [{configMapRef: {name: settings}}]";

Object JobWithSubmitter(std::string_view spec, std::string_view submitter,
                        const Sketch& sketch = {}) {
  return SampleJob(Format("submissionMode: K8sJobMode, submitterPodTemplate: {{spec: {{containers: "
                          "[{{{}}}]}}}}, {}",
                          submitter, spec),
                   sketch);
}

TEST(SubmitterVariables, GetTheirValues) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"entrypoint: 'run $K ${M}'",
       "entrypoint: 'run $K ${M}', runtime_env: {env_vars: {K: '4', M: x4, UNUSED: null}}"},
      {"entrypoint: 'run $(M) $(pwd) $$ $OTHER'",
       "entrypoint: 'run x4 $(pwd) $$ $OTHER', runtime_env: null"},
      {"entrypoint: 'run $RAY_JOB_SUBMISSION_ID $(RAY_DASHBOARD_ADDRESS)'",
       "entrypoint: 'run $RAY_JOB_SUBMISSION_ID head:1', runtime_env: {env_vars: "
       "{RAY_JOB_SUBMISSION_ID: id}}"},
      {R"(entrypoint: 'run \$K $KK')", "runtime_env: null"},
      {R"(entrypoint: run $K, runtimeEnvYAML: 'env_vars: {K: own, A: "$(K)-${M}-$K-$PATH"}')",
       "runtime_env: {env_vars: {K: own, A: 4-x4-4-$PATH}}"},
      {"runtimeEnvYAML: 'working_dir: s3://$(M)/a.zip', metadata: {a: $K}",
       "runtime_env: {working_dir: 's3://x4/a.zip'}, metadata: {a: '4'}"},
  };
  for (const auto& [spec, request] : cases) {
    EXPECT_TRUE(
        Has(BuildSubmission(JobWithSubmitter(spec, kPlainVariables), "id", "head:1"), request))
        << spec;
  }
}

TEST(SubmitterVariables, AreLeftAloneWhereNoSubmitterWouldExpandThem) {
  const Sketch exact{.metadata = "annotations: {heliostat/entrypoint-parsing: exact}"};
  for (const Object& job : {JobWithSubmitter("entrypoint: run $(K) $K", kPlainVariables, exact),
                            SampleJob("entrypoint: run $(K) $K $RAY_JOB_SUBMISSION_ID")}) {
    EXPECT_TRUE(Has(BuildSubmission(job, "id", ""), "runtime_env: null"));
    EXPECT_THAT(JsonView(BuildSubmission(job, "id", ""))["entrypoint"].Text(),
                testing::StartsWith("run $(K) $K"));
  }
}

TEST(SubmitterVariables, ThatOnlyThePodCanReadAreNamed) {
  const struct {
    std::string_view entrypoint;
    std::string_view submitter;
    std::string_view head;
    std::string_view names;
  } cases[] = {
      {"run $KEY $URL", kSecretVariable, "", "KEY URL"},
      {"run", kSecretVariable, "", ""},
      {"run $KEY", kSecretVariable, kSecretVariable, ""},
      {"run $(KEY)", kSecretVariable, kSecretVariable, "KEY"},
      {"A=1; run $A $B $HOME $(pwd) $1", kAllOfAConfigMap, "", "B"},
      {"run $B", kAllOfAConfigMap, kAllOfAConfigMap, ""},
  };
  for (const auto& [entrypoint, submitter, head, names] : cases) {
    const Object job =
        JobWithSubmitter(Format("entrypoint: '{}'", entrypoint), submitter, {.ray = head});
    EXPECT_EQ(Join(VariablesOnlyInSubmitter(job), " "), names) << entrypoint;
  }
}

TEST(SubmitterVariables, ThatOnlyThePodCanReadMakeItSubmitOrAreRefused) {
  const Object job = JobWithSubmitter("entrypoint: run $KEY", kSecretVariable);
  EXPECT_EQ(WhoSubmits(job, {}), Submitter::kPod);
  EXPECT_EQ(Summarize(Refusals(Kind::kRayJob, job.view(), {})), "");
  EXPECT_THAT(Summarize(Refusals(Kind::kRayJob, job.view(), Laptop())),
              testing::StartsWith("spec.submitterPodTemplate: the job uses KEY, which only"));
}

}  // namespace
}  // namespace heliostat
