#include "submit/submit_options.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

class ParsingSubmit : public ::testing::Test {
 protected:
  Result<SubmitOptions> Parse(const Strings& words) const {
    return SubmitOptions::Parse(words, environment_, as_kuberay_);
  }
  SubmitOptions With(Strings flags) const {
    flags.emplace_back("true");
    return Parse(flags).value();
  }
  std::string Entrypoint(const Strings& words) const {
    const Json request = Parse(words).value().request;
    return JsonView(request)["entrypoint"].Text();
  }
  Json RuntimeEnv(const Strings& flags) const { return With(flags).request.at("runtime_env"); }
  std::string File(std::string_view name, std::string_view text) const {
    CHECK(WriteFile(folder_ / name, text));
    return folder_ / name;
  }

  ScratchFolder folder_;
  StringMap environment_{{"HOME", folder_.path()}};
  bool as_kuberay_ = false;
};

TEST_F(ParsingSubmit, OneWordIsAShellCommandAndSeveralAreQuoted) {
  EXPECT_EQ(Entrypoint({"--", "a && b $X"}), "a && b $X");
  EXPECT_EQ(Entrypoint({"--", "echo", "a b", "$X", ""}), "echo 'a b' '$X' ''");
  EXPECT_EQ(Entrypoint({"-v", "python", "--no-wait", "--"}), "python --no-wait --");
}

TEST_F(ParsingSubmit, AsKubeRayItJoinsWordsAndNeverMakesUpAnId) {
  as_kuberay_ = true;
  EXPECT_EQ(OutcomeOf(Parse({"true"})), "Invalid: give --submission-id or RAY_JOB_SUBMISSION_ID");
  environment_["RAY_JOB_SUBMISSION_ID"] = "job";
  EXPECT_EQ(Entrypoint({"--", "a b", "&&", "$X"}), "a b && $X");
}

TEST_F(ParsingSubmit, FlagsBecomeRaysFields) {
  EXPECT_EQ(With({"--submission-id=job", "--metadata-json", R"({"a": "b=c"})",
                  "--entrypoint-num-cpus=0.5", "--entrypoint-memory", "1e6",
                  R"(--entrypoint-resources={"disk": 1})", "--working-dir", "s3://b/c.zip"})
                .request,
            FromYaml("{entrypoint: 'true', submission_id: job, metadata: {a: b=c},"
                     " entrypoint_num_cpus: 0.5, entrypoint_memory: 1000000,"
                     " entrypoint_resources: {disk: 1},"
                     " runtime_env: {working_dir: 's3://b/c.zip'}}"));
  EXPECT_NE(With({}).job_id, With({}).job_id);
  EXPECT_TRUE(Parse({"--log-only", "--job-id=job"}).value().request.is_null());
}

TEST_F(ParsingSubmit, TheMostSpecificAddressWins) {
  EXPECT_EQ(With({}).address.Authority(), "127.0.0.1:8265");
  for (const auto& [name, value, chosen] : std::vector<std::array<std::string, 3>>{
           {"RAY_ADDRESS", "auto", "127.0.0.1:8265"},
           {"RAY_ADDRESS", "httpd:6379", "httpd:8265"},
           {"RAY_ADDRESS", "ray://head:10001", "head:8265"},
           {"RAY_ADDRESS", "http://head:1", "head:1"},
           {"RAY_DASHBOARD_ADDRESS", "head:2", "head:2"},
           {"RAY_API_SERVER_ADDRESS", "https://head:3", "head:3"},
       }) {
    environment_[name] = value;
    EXPECT_EQ(With({}).address.Authority(), chosen) << value;
  }
  EXPECT_EQ(With({"--address=head:4"}).address.Authority(), "head:4");
  EXPECT_EQ(With({"--address=ray://other:10001"}).address.Authority(), "other:8265");
}

TEST_F(ParsingSubmit, CredentialsBecomeHeaders) {
  environment_["RAY_AUTH_TOKEN_PATH"] = File("token", "filed\r\n");
  environment_["RAY_JOB_HEADERS"] = R"({"Team": "a"})";
  EXPECT_EQ(With({}).headers.Get("X-Ray-Authorization"), "Bearer filed");
  EXPECT_EQ(With({}).headers.Get("Team"), "a");
  environment_["RAY_AUTH_TOKEN"] = "given";
  EXPECT_EQ(With({}).headers.Get("X-Ray-Authorization"), "Bearer given");
  EXPECT_EQ(With({"--headers", R"({"Team": "b"})"}).headers.Get("Team"), "b");
  EXPECT_EQ(With({"--address=http://a:b@head"}).headers.Get("Authorization"), "Basic YTpi");
}

TEST_F(ParsingSubmit, VerifyIsASwitchAFileOrAFolder) {
  EXPECT_EQ(With({"--verify=True"}).tls, TlsOptions());
  EXPECT_TRUE(With({"--verify=False"}).tls.insecure);
  EXPECT_EQ(With({"--verify", File("ca", "PEM")}).tls.authorities, "PEM");
  EXPECT_EQ(With({"--verify", folder_.path()}).tls.authority_folder, folder_.path());
}

TEST_F(ParsingSubmit, PackageFilesAreReadHere) {
  const std::string list = File("list.txt", "\xEF\xBB\xBFnumpy\r\n\r\ntqdm==4\r\n");
  const std::string env = Format("pip: {0}\nuv: {{packages: {0}}}\nconda: {1}", list,
                                 File("conda.yml", "dependencies: [pip]"));
  EXPECT_EQ(RuntimeEnv({"--runtime-env", File("env.yaml", env)}),
            FromYaml("{pip: [numpy, tqdm==4], uv: {packages: [numpy, tqdm==4]},"
                     " conda: {dependencies: [pip]}}"));
  EXPECT_EQ(RuntimeEnv({R"(--runtime-env-json={"pip": ["a"], "conda": "base"})"}),
            FromYaml("{pip: [a], conda: base}"));
}

TEST_F(ParsingSubmit, SaysWhatIsWrong) {
  for (const auto& [words, complaint] : std::vector<std::pair<Strings, std::string>>{
           {{"--"}, "give the command to run after `--`"},
           {{"--adress=x"}, "there is no flag --adress; did you mean --address?"},
           {{"--address"}, "--address needs a value"},
           {{"--no-wait=false", "x"}, "--no-wait takes no value"},
           {{"--log-only"}, "give --submission-id or RAY_JOB_SUBMISSION_ID"},
           {{"--connect-timeout=soon", "x"}, "--connect-timeout must be a time such as 90s"},
           {{"--entrypoint-num-gpus=-1", "x"},
            "--entrypoint-num-gpus must be a number, not \"-1\""},
           {{"--metadata-json=[]", "x"}, "--metadata-json must be a JSON object"},
           {{R"(--headers={"A": secret})", "x"}, "--headers: bad JSON at byte 6: syntax error"},
           {{R"(--headers={"A": "\n"})", "x"}, "--headers: the header A cannot hold a line break"},
           {{"--runtime-env=a", "--runtime-env-json={}", "x"},
            "give --runtime-env or --runtime-env-json, not both"},
           {{"echo \xFF"}, "the command is not UTF-8, so Ray cannot be given it unchanged"},
       }) {
    EXPECT_EQ(OutcomeOf(Parse(words)), "Invalid: " + complaint);
  }
}

}  // namespace
}  // namespace heliostat
