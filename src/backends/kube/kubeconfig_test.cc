#include "backends/kube/kubeconfig.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

using ::testing::HasSubstr;

std::string Config(std::string_view cluster, std::string_view user) {
  return Format(
      "current-context: main\r\n"
      "contexts: [{{name: main, context: {{cluster: c, user: u}}}}]\r\n"
      "clusters: [{{name: c, cluster: {{{}}}}}]\r\n"
      "users: [{{name: u, user: {{{}}}}}]\r\n",
      cluster, user);
}

class LoadingKubeconfig : public ::testing::Test {
 protected:
  std::string File(std::string_view name, std::string_view text) const {
    const Path path = folder_ / name;
    CHECK(MakeDirectories(path.parent_path()) && WriteFile(path, text));
    return path;
  }
  Result<ClusterAccess> Load(std::string_view text, const std::string& context = "") const {
    return LoadKubeconfig(File("config", text), context, {});
  }

  ScratchFolder folder_;
};

TEST_F(LoadingKubeconfig, ReadsAFileFromWindowsInTheHomeFolder) {
  File(".kube/config",
       "\xEF\xBB\xBF" +
           Config("server: 'https://k:6443/base/', certificate-authority-data: UEVN", "token: t"));
  const ClusterAccess access = LoadKubeconfig("", "", {{"HOME", folder_.path()}}).value();
  EXPECT_EQ(access.server.Authority() + access.server.path, "k:6443/base");
  EXPECT_EQ(access.tls.authorities, "PEM");
  EXPECT_EQ(access.authorization, "Bearer t");
  EXPECT_EQ(access.ns, "default");
}

TEST_F(LoadingKubeconfig, TheFirstFileToDefineANameWinsAndKeepsItsOwnFolder) {
  File("a/key", "KEY");
  File("b/ca", "CA");
  const Strings files = {
      folder_ / "missing", "",
      File("a/config",
           "current-context: first\n"
           "contexts: [{name: first, context: {cluster: c, user: u, namespace: team}}]\n"
           "users: [{name: u, user: {client-key: key, exec: {command: bin/login}}}]"),
      File("b/config", Config("server: 'https://k', certificate-authority: ca", "token: late"))};
  const StringMap environment = {{"KUBECONFIG", Join(files, ":")}};
  const ClusterAccess access = LoadKubeconfig("", "", environment).value();
  EXPECT_EQ(access.ns, "team");
  EXPECT_EQ(access.authorization, "");
  EXPECT_EQ(access.tls.authorities, "CA");
  EXPECT_EQ(access.tls.key, "KEY");
  EXPECT_EQ(access.key_file, folder_ / "a/key");
  EXPECT_EQ(JsonView(access.plugin)["command"].Text(), folder_ / "a/bin/login");
  EXPECT_EQ(LoadKubeconfig("", "main", environment).value().ns, "default");
  EXPECT_EQ(LoadKubeconfig(files.back(), "", environment).value().authorization, "Bearer late");
}

TEST_F(LoadingKubeconfig, CredentialsInTheFileComeBeforeAPlugin) {
  for (const char* own :
       {"token: t", "tokenFile: t", "username: u", "client-certificate-data: UEVN"}) {
    EXPECT_TRUE(Load(Config("server: k", Format("{}, exec: {{command: login}}", own)))
                    .value()
                    .plugin.is_null())
        << own;
  }
  EXPECT_EQ(Load(Config("server: k", "tokenFile: t")).value().token_file, folder_ / "t");
  const ClusterAccess both =
      Load(Config("server: k", "token: t, client-certificate-data: UEVN")).value();
  EXPECT_EQ(both.authorization + " " + both.tls.certificate, "Bearer t PEM");
}

TEST_F(LoadingKubeconfig, AServerWithNoSchemeIsSecureIfItHasTlsSettings) {
  EXPECT_TRUE(
      Load(Config("server: k, certificate-authority-data: UEVN", "")).value().server.secure);
  EXPECT_FALSE(Load(Config("server: k", "")).value().server.secure);
}

TEST_F(LoadingKubeconfig, ItsOwnProxyBeatsTheEnvironments) {
  const auto proxy = [this](std::string_view cluster) {
    const auto access =
        LoadKubeconfig(File("config", Config(cluster, "")), "", {{"HTTPS_PROXY", "general"}});
    return access.value().proxy.value_or(Url()).host;
  };
  EXPECT_EQ(proxy("server: 'https://k'"), "general");
  EXPECT_EQ(proxy("server: 'https://k', proxy-url: 'http://own'"), "own");
}

TEST_F(LoadingKubeconfig, SaysWhatIsWrong) {
  EXPECT_EQ(OutcomeOf(LoadKubeconfig("", "", {{"KUBECONFIG", "/no/a:/no/b"}})),
            "NotFound: there is no kubeconfig at /no/a or /no/b");
  EXPECT_EQ(OutcomeOf(Load(Config("server: k", ""), "maim")),
            "NotFound: the kubeconfig has no context \"maim\"; did you mean \"main\"?");
  for (const auto& [text, complaint] : StringMap{
           {"", "has no current-context; name one with --context"},
           {"a: b\n c: d", "config:2:"},
           {"[]", "must hold one YAML mapping"},
           {Config("server: 'ftp://k'", ""), "the cluster of context main: server: the scheme"},
           {Config("server: k, certificate-authority-data: '!'", ""), "-data is not base64"},
           {Config("server: k", "client-key: lost"), "the user of context main: client-key: "},
           {Config("server: k", "as: admin"), "impersonation with `as` is not supported"},
           {Config("server: k", "auth-provider: {name: gcp}"),
            R"(auth-provider "gcp" is not supported)"},
       }) {
    EXPECT_THAT(OutcomeOf(Load(text)), HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace heliostat
