#include "api/secret_variables.h"

#include <gmock/gmock.h>

#include "base/json/text.h"
#include "base/testing.h"

namespace heliostat {
namespace {

TEST(SecretVariables, AreKnownByTheirNamesOrByCredentialsInAUrl) {
  for (const std::string& name : Words("HF_TOKEN WANDB_API_KEY AWS_SECRET_ACCESS_KEY PGPASSWORD "
                                       "DB_PASS SECRET_KEY_BASE token")) {
    EXPECT_TRUE(IsSecretVariable(name, "x")) << name;
  }
  for (const std::string& name : Words("MAX_TOKENS TOKENIZERS_PARALLELISM RAY_AUTH_MODE "
                                       "AWS_ACCESS_KEY_ID SECRET_NAME MONKEY")) {
    EXPECT_FALSE(IsSecretVariable(name, "x")) << name;
  }
  EXPECT_TRUE(IsSecretVariable("PIP_INDEX_URL", "https://me:pw@example.org/simple"));
  EXPECT_FALSE(IsSecretVariable("PIP_INDEX_URL", "https://example.org/@me"));
  EXPECT_FALSE(IsSecretVariable("GOOGLE_APPLICATION_CREDENTIALS", "/etc/key.json"));
}

TEST(SecretVariables, LeaveAJobAndComeBack) {
  const Json original = FromYaml(R"(spec:
  runtimeEnvYAML: "env_vars:\n  HF_TOKEN: hunter1\n  MODE: fast\n"
  rayClusterSpec:
    gcsFaultToleranceOptions: {redisPassword: {value: hunter2}}
    headGroupSpec: {template: {spec: {containers: [{env: [{name: API_KEY, value: hunter3}, {name: A, value: b}]}]}}}
)");
  Json job = original;

  RemoveSecretValues(job);

  EXPECT_THAT(WriteJson(job), testing::Not(testing::HasSubstr("hunter")));
  EXPECT_EQ(RestoreSecretValues(job, {{"API_KEY", "hunter3"}}), Words("HF_TOKEN REDIS_PASSWORD"));
  EXPECT_EQ(RestoreSecretValues(job, {{"HF_TOKEN", "hunter1"}, {"REDIS_PASSWORD", "hunter2"}}),
            Strings());
  EXPECT_EQ(job, original);
}

TEST(SecretVariables, AreMaskedInAllThatAnObjectRepeats) {
  const Object masked = WithSecretsMasked(Object(FromYaml(R"(
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: hunter1
    heliostat/serve-config: hunter2
    heliostat/proxy-options: hunter7
    note: kept
spec:
  runtimeEnvYAML: "{py_modules: [https://host/a.zip?signature=hunter3]}"
  serveConfigV2: |
    applications:
      - args: {api_key: hunter4, password: 123456, max_tokens: "5"}
        runtime_env: {pip: ["x @ https://me:hunter5@host/x.whl"], env_vars: {HF_TOKEN: hunter6}}
)")));

  EXPECT_THAT(WriteJson(masked.json()), testing::Not(testing::HasSubstr("hunter")));
  EXPECT_THAT(WriteJson(masked.json()), testing::Not(testing::HasSubstr("123456")));
  EXPECT_EQ(masked.Annotation("note"), "kept");
  EXPECT_EQ(masked["spec"]["runtimeEnvYAML"].Text(), "{py_modules: [https://host/a.zip?***]}");
  EXPECT_THAT(masked["spec"]["serveConfigV2"].Text(), testing::HasSubstr("max_tokens: \"5\""));
}

TEST(SecretVariables, MayBeAnywhereInYamlThatCannotBeParsed) {
  Json object = FromYaml(R"(spec:
  runtimeEnvYAML: "env_vars: {HF_TOKEN: hunter1"
  serveConfigV2: "applications: [{args: {api_key: hunter2}")");

  EXPECT_EQ(WithSecretsMasked(Object(object))["spec"].json(),
            FromYaml("{runtimeEnvYAML: '***', serveConfigV2: '***'}"));
  RemoveSecretValues(object);
  EXPECT_EQ(JsonView(object)["spec"]["runtimeEnvYAML"].Text(), kSecretPlaceholder);
}

}  // namespace
}  // namespace heliostat
