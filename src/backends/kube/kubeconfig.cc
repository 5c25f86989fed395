#include "backends/kube/kubeconfig.h"

#include <map>

#include "api/field.h"
#include "base/encoding.h"
#include "base/yaml/reader.h"
#include "net/dial.h"

namespace heliostat {
namespace {

// A cluster, user or context, with the file that defines it. Paths are relative to that file.
struct Entry {
  JsonView operator[](std::string_view name) const { return JsonView(fields)[name]; }

  // Returns the decoded field NAME-data, or else the content of the file that field NAME names.
  Result<std::string> Content(const std::string& name) const {
    if (const std::string data = (*this)[name + "-data"].Text(); !data.empty()) {
      if (std::optional<std::string> decoded = DecodeBase64(data)) return *std::move(decoded);
      return Fail(Code::kInvalid, "{}-data is not base64", name);
    }
    return FileOf(name).empty() ? "" : Within(name, ReadFile(FileOf(name)));
  }

  // Returns the path in field NAME, or an empty path if NAME is unset or NAME-data overrides it.
  Path FileOf(const std::string& name) const {
    const std::string file = (*this)[name].Text();
    return file.empty() || !(*this)[name + "-data"].Text().empty() ? Path()
                                                                   : source.parent_path() / file;
  }

  Json fields;
  Path source;
};

// Merges kubeconfig files as kubectl does: the first file to define a name wins.
class MergedConfig {
 public:
  Result<> Add(const Path& path) {
    TRY_ASSIGN(const YamlDocument document, ReadYamlMapping(path));
    const JsonView config = document.value;
    if (current_.empty()) current_ = config["current-context"].Text();
    for (const std::string type : {"cluster", "user", "context"}) {
      for (const JsonView item : config[type + "s"].Items()) {
        entries_[type].emplace(item["name"].ScalarText(),
                               Entry{item[type].json(), std::filesystem::absolute(path)});
      }
    }
    return {};
  }

  Result<Entry> Find(const std::string& type, const std::string& name) {
    Strings names;
    for (const auto& [known, entry] : entries_[type]) {
      if (known == name) return entry;
      names.push_back(known);
    }
    return Fail(Code::kNotFound, "the kubeconfig has no {} \"{}\"{}", type, name,
                Suggestion(name, names));
  }

  const std::string& current() const { return current_; }

 private:
  std::string current_;
  std::map<std::string, std::map<std::string, Entry>> entries_;
};

Result<MergedConfig> ReadFiles(const std::string& file, const StringMap& environment) {
  MergedConfig config;
  if (!file.empty()) {
    TRY(config.Add(file));
    return config;
  }
  Strings paths = Split(Lookup(environment, "KUBECONFIG"), ':');
  if (paths.empty()) paths.push_back(Lookup(environment, "HOME") + "/.kube/config");
  bool found = false;
  for (const std::string& path : paths) {
    if (!Exists(path)) continue;
    TRY(config.Add(path));
    found = true;
  }
  if (!found) return Fail(Code::kNotFound, "there is no kubeconfig at {}", Join(paths, " or "));
  return config;
}

// Returns the `spec.cluster` of an ExecCredential.
Json DescribeCluster(const Entry& cluster, const std::string& authorities) {
  Json info =
      JsonObject{{"config", cluster["extensions"]
                                .Find("name", "client.authentication.k8s.io/exec")["extension"]
                                .json()}};
  for (const std::string& field :
       Words("server tls-server-name insecure-skip-tls-verify proxy-url disable-compression")) {
    if (cluster[field].IsTrue() || !cluster[field].Text().empty())
      At(info, {field}) = cluster[field].json();
  }
  if (!authorities.empty()) At(info, {"certificate-authority-data"}) = Base64(authorities);
  return info;
}

Result<> ReadCluster(const Entry& cluster, const StringMap& environment, ClusterAccess& access) {
  TRY_ASSIGN(access.tls.authorities, cluster.Content("certificate-authority"));
  access.cluster_info = DescribeCluster(cluster, access.tls.authorities);
  access.tls.server_name = cluster["tls-server-name"].Text();
  access.tls.insecure = cluster["insecure-skip-tls-verify"].IsTrue();
  std::string server = cluster["server"].Text();
  // Default to https here, as kubectl does. Plain HTTP would send the token unencrypted.
  if (!server.contains("://") && (access.tls.insecure || !access.tls.authorities.empty()))
    server.insert(0, "https://");
  TRY_ASSIGN(access.server, Within("server", Url::Parse(server)));
  if (const std::string proxy = cluster["proxy-url"].Text(); !proxy.empty()) {
    TRY_ASSIGN(access.proxy, Within("proxy-url", Url::Parse(proxy)));
  } else {
    TRY_ASSIGN(access.proxy, ChooseProxy(access.server, environment));
  }
  return {};
}

Result<> ReadUser(const std::string& name, const Entry& user, ClusterAccess& access) {
  if (user["as"].exists()) return Fail(Code::kInvalid, "impersonation with `as` is not supported");
  TRY_ASSIGN(access.tls.certificate, user.Content("client-certificate"));
  TRY_ASSIGN(access.tls.key, user.Content("client-key"));
  access.certificate_file = user.FileOf("client-certificate");
  access.key_file = user.FileOf("client-key");
  if (!user["username"].Text().empty()) {
    access.authorization =
        "Basic " + Base64(user["username"].Text() + ":" + user["password"].Text());
  }
  if (const std::string token = user["token"].Text(); !token.empty())
    access.authorization = Format("Bearer {}", Trim(token));
  access.token_file = user.FileOf("tokenFile");

  // As in kubectl, static credentials take precedence over an auth provider or an exec plugin.
  if (!access.authorization.empty() || !access.token_file.empty()) return {};
  if (const std::string provider = user["auth-provider"]["name"].Text(); provider == "oidc") {
    access.oidc = {user.source, name};
  } else if (user["auth-provider"].exists()) {
    return Fail(Code::kInvalid,
                "the auth-provider \"{}\" is not supported; use your cloud's exec plugin",
                provider);
  }
  if (!access.tls.certificate.empty()) return {};
  access.plugin = user["exec"].json();
  if (const std::string command = user["exec"]["command"].Text(); command.contains('/')) {
    At(access.plugin, {"command"}) = (user.source.parent_path() / command).native();
  }
  return {};
}

Result<ClusterAccess> ReadServiceAccount(const std::string& host, const std::string& port) {
  const Path folder = "/var/run/secrets/kubernetes.io/serviceaccount";
  ClusterAccess access{.server = {.secure = true,
                                  .host = host,
                                  .port = static_cast<int>(ParseInt(port).value_or(443))},
                       .token_file = folder / "token"};
  TRY_ASSIGN(access.tls.authorities, ReadFile(folder / "ca.crt"));
  TRY_ASSIGN(const std::string ns, ReadFile(folder / "namespace"));
  access.ns = Trim(ns);
  return access;
}

}  // namespace

Result<ClusterAccess> LoadKubeconfig(const std::string& file, const std::string& context,
                                     const StringMap& environment) {
  TRY_ASSIGN(MergedConfig config, ReadFiles(file, environment));
  const std::string name = context.empty() ? config.current() : context;
  if (name.empty())
    return Fail(Code::kInvalid, "the kubeconfig has no current-context; name one with --context");
  TRY_ASSIGN(const Entry chosen, config.Find("context", name));
  ClusterAccess access;
  if (!chosen["namespace"].Text().empty()) access.ns = chosen["namespace"].Text();
  TRY_ASSIGN(const Entry cluster, config.Find("cluster", chosen["cluster"].ScalarText()));
  TRY(Within(Format("the cluster of context {}", name), ReadCluster(cluster, environment, access)));
  const std::string user_name = chosen["user"].ScalarText();
  if (user_name.empty()) return access;
  TRY_ASSIGN(const Entry user, config.Find("user", user_name));
  TRY(Within(Format("the user of context {}", name), ReadUser(user_name, user, access)));
  return access;
}

std::optional<Result<ClusterAccess>> LoadInCluster(const StringMap& environment) {
  const std::string host = Lookup(environment, "KUBERNETES_SERVICE_HOST");
  if (host.empty()) return std::nullopt;
  return Within("the pod's service account",
                ReadServiceAccount(host, Lookup(environment, "KUBERNETES_SERVICE_PORT")));
}

}  // namespace heliostat
