#include "local/launch.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/json_text.h"
#include "base/process.h"

namespace heliostat {
namespace {

constexpr int64_t kFormatVersion = 1;

bool IsInherited(const std::string& name) {
  static const Strings kNames = Words(
      "PATH HOME USER LOGNAME LANG LANGUAGE TZ SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE "
      "CUDA_VISIBLE_DEVICES");
  // These would aim a pod at another cluster, or make pods share one folder.
  static const Strings kMisleading = Words(
      "RAY_ADDRESS RAY_API_SERVER_ADDRESS RAY_TMPDIR RAY_AUTH_MODE RAY_AUTH_TOKEN "
      "RAY_AUTH_TOKEN_PATH");
  if (std::ranges::count(kMisleading, name) > 0) return false;
  return std::ranges::count(kNames, name) > 0 || name.starts_with("PIP_") ||
         name.starts_with("UV_") || name.starts_with("RAY_") || name.starts_with("LC_") ||
         Lower(name).ends_with("_proxy");
}

}  // namespace

Result<Launch> Launch::Capture(const Strings& variables) {
  Launch launch;
  std::error_code error;
  launch.directory = std::filesystem::current_path(error);
  if (error) return Fail(Code::kNotFound, "cannot use the current folder: {}", error.message());
  launch.umask = ::umask(0);
  ::umask(launch.umask);

  const StringMap ours = CurrentEnvironment();
  for (const auto& [name, value] : ours) {
    if (IsInherited(name)) launch.inherited[name] = value;
  }
  for (const std::string& variable : variables) {
    const Halves halves = Cut(variable, "=");
    if (halves.before.empty() || (!halves.found && !ours.contains(variable))) {
      return Fail(Code::kInvalid, "--env {}: no such variable is set; give NAME or NAME=VALUE",
                  variable);
    }
    launch.overrides[std::string(halves.before)] =
        halves.found ? halves.after : Lookup(ours, variable);
  }
  return launch;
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
  Json stored = JsonObject{{"version", kFormatVersion},
                           {"python", python.native()},
                           {"directory", directory.native()},
                           {"umask", umask},
                           {"inherited", ToJson(inherited)},
                           {"overrides", ToJson(overrides)},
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
  if (view["version"].Int() != kFormatVersion) {
    return Fail(Code::kNotFound,
                "no Python was stored for it; create it with `heliostat run` or `apply`");
  }
  Launch launch{.python = view["python"].Text(),
                .directory = view["directory"].Text(),
                .umask = static_cast<mode_t>(view["umask"].Int().value_or(022)),
                .inherited = view["inherited"].TextFields(),
                .overrides = view["overrides"].TextFields(),
                .gpus = view["gpus"].TextItems(),
                .isolation = IsolationNamed(view["isolation"].Text()),
                .token = view["token"].Text()};
  for (const JsonView rule : view["images"].Items()) {
    launch.images.push_back(
        {rule["match"].Text(), rule["python"].Text(), rule["directory"].Text()});
  }
  for (const auto& [claim, folder] : view["claims"].TextFields()) launch.claims[claim] = folder;
  return launch;
}

}  // namespace heliostat
