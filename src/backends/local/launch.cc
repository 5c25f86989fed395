#include "backends/local/launch.h"

#include <sys/stat.h>

#include <algorithm>

#include "api/secret_variables.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/os/process.h"

namespace heliostat {
namespace {

// Version 1 has no `secretNames`.
constexpr int64_t kFormatVersion = 2;

bool IsInherited(const std::string& name) {
  static const Strings kNames = Words(
      "PATH HOME USER LOGNAME LANG LANGUAGE TZ SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE "
      "CUDA_VISIBLE_DEVICES");
  // These variables would point a pod at another cluster, or make pods share one folder.
  static const Strings kExcluded = Words(
      "RAY_ADDRESS RAY_API_SERVER_ADDRESS RAY_TMPDIR RAY_AUTH_MODE RAY_AUTH_TOKEN "
      "RAY_AUTH_TOKEN_PATH");
  if (std::ranges::count(kExcluded, name) > 0) return false;
  return std::ranges::count(kNames, name) > 0 || name.starts_with("PIP_") ||
         name.starts_with("UV_") || name.starts_with("RAY_") || name.starts_with("LC_") ||
         Lower(name).ends_with("_proxy");
}

}  // namespace

Result<Launch> Launch::Capture() {
  Launch launch;
  std::error_code error;
  launch.directory = std::filesystem::current_path(error);
  if (error) return Fail(Code::kNotFound, "cannot use the current folder: {}", error.message());
  launch.umask = ::umask(0);
  ::umask(launch.umask);

  for (const auto& [name, value] : CurrentEnvironment()) {
    if (!IsInherited(name)) continue;
    launch.inherited[name] = value;
    if (IsSecretVariable(name, value)) launch.secret_names.insert(name);
  }
  return launch;
}

Launch Launch::WithoutSecrets() const {
  Launch rest = *this;
  rest.token.clear();
  for (StringMap* variables : {&rest.inherited, &rest.overrides}) {
    for (auto& [name, value] : *variables) {
      if (secret_names.contains(name)) value.clear();
    }
  }
  return rest;
}

Strings Launch::RestoreSecrets(const StringMap& variables) {
  Strings missing;
  for (const std::string& name : secret_names) {
    if (!variables.contains(name)) missing.push_back(name);
    (overrides.contains(name) ? overrides : inherited)[name] = Lookup(variables, name);
  }
  return missing;
}

ImageRule Launch::RuleFor(const std::string& image) const {
  const auto found =
      std::ranges::find_if(images, [&](const ImageRule& rule) { return rule.Matches(image); });
  ImageRule rule = found == images.end() ? ImageRule() : *found;
  if (rule.python.empty()) rule.python = python;
  return rule;
}

StringMap Launch::Variables() const {
  StringMap variables = inherited;
  Overlay(variables, overrides);
  return variables;
}

Json Launch::ToSecret(const Key& key) const {
  Json stored =
      JsonObject{{"version", kFormatVersion},
                 {"python", python.native()},
                 {"directory", directory.native()},
                 {"umask", umask},
                 {"inherited", ToJson(inherited)},
                 {"overrides", ToJson(overrides)},
                 {"secretNames", ToJson(Strings(secret_names.begin(), secret_names.end()))},
                 {"gpus", ToJson(gpus)},
                 {"isolation", NameOf(isolation)},
                 {"token", token}};
  for (const ImageRule& rule : images) {
    MakeArray(At(stored, {"images"}))
        .push_back(JsonObject{{"match", rule.pattern},
                              {"python", rule.python.native()},
                              {"directory", rule.directory.native()}});
  }
  for (const auto& [claim, folder] : claims) At(stored, {"claims", claim}) = folder.native();
  Json secret = NewObject(Kind::kSecret, key);
  At(secret, {"type"}) = "heliostat/launch";
  At(secret, {"data", "launch.json"}) = Base64(WriteJson(stored));
  return secret;
}

Result<Launch> Launch::FromSecret(const Object& secret) {
  const Json stored =
      ParseJson(DecodeBase64(secret["data"]["launch.json"].Text()).value_or("")).value_or(Json());
  const JsonView view = stored;
  const int64_t version = view["version"].Int().value_or(0);
  if (version < 1 || version > kFormatVersion) {
    return Fail(Code::kNotFound,
                "no Python interpreter is recorded for this pod; create its job or cluster with "
                "`heliostat run` or `apply`");
  }
  Launch launch{.python = view["python"].Text(),
                .directory = view["directory"].Text(),
                .umask = static_cast<mode_t>(view["umask"].Int().value_or(022)),
                .inherited = view["inherited"].TextFields(),
                .overrides = view["overrides"].TextFields(),
                .gpus = view["gpus"].TextItems(),
                .isolation = IsolationNamed(view["isolation"].Text()),
                .token = view["token"].Text()};
  for (const std::string& name : view["secretNames"].TextItems()) launch.secret_names.insert(name);
  for (const auto& [name, value] : version == 1 ? launch.Variables() : StringMap()) {
    if (IsSecretVariable(name, value)) launch.secret_names.insert(name);
  }
  for (const JsonView rule : view["images"].Items()) {
    launch.images.push_back(
        {rule["match"].Text(), rule["python"].Text(), rule["directory"].Text()});
  }
  for (const auto& [claim, folder] : view["claims"].TextFields()) launch.claims[claim] = folder;
  return launch;
}

}  // namespace heliostat
