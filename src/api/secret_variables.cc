#include "api/secret_variables.h"

#include <algorithm>
#include <functional>
#include <set>

#include "api/job/spec.h"
#include "api/labels.h"
#include "api/service/serve_config.h"
#include "base/masking.h"
#include "base/yaml/writer.h"

namespace heliostat {
namespace {

// Returns a variable's new value, or nullopt to leave the variable unchanged.
using Rewrite =
    std::function<std::optional<std::string>(std::string_view name, std::string_view value)>;

bool HasSecretName(std::string_view name) {
  static const Strings kEndings = Words("token secret password passwd passphrase apikey");
  static const Strings kLastWords = Words("key pass pat auth credential credentials dsn");
  static const Strings kLocationWords = Words("file path dir name");
  const Strings words = Split(Lower(name), '_');
  if (words.empty() || std::ranges::count(kLocationWords, words.back()) > 0) return false;
  return std::ranges::count(kLastWords, words.back()) > 0 ||
         std::ranges::count(words, "secret") > 0 || std::ranges::count(words, "password") > 0 ||
         std::ranges::any_of(kEndings,
                             [&](const std::string& end) { return words.back().ends_with(end); });
}

bool HasUrlWithCredentials(std::string_view value) {
  return std::ranges::any_of(Words(value), [](const std::string& word) {
    const std::string_view authority = Cut(Cut(word, "://").after, "/").before;
    return authority.contains('@') && !authority.starts_with("git@");
  });
}

bool RewriteValue(std::string_view name, Json& value, const Rewrite& rewrite) {
  const std::optional<std::string> text = value.is_string() || value.is_number()
                                              ? rewrite(name, JsonView(value).ScalarText())
                                              : std::nullopt;
  if (text) value = *text;
  return text.has_value();
}

// YAML that cannot be parsed may hold any variable, so all of it counts as one secret value.
void RewriteUnparsed(Json& yaml, const Rewrite& rewrite) { RewriteValue("SECRET", yaml, rewrite); }

void RewriteRuntimeEnv(Json& yaml, const Rewrite& rewrite) {
  Result<JsonObject> parsed = ParseRuntimeEnv(JsonView(yaml).Text());
  if (!parsed) return RewriteUnparsed(yaml, rewrite);
  Json env = *std::move(parsed);
  bool has_changed = false;
  for (auto& variable : MakeObject(At(env, {"env_vars"})))
    has_changed |= RewriteValue(variable.key(), variable.value(), rewrite);
  if (has_changed) yaml = WriteYaml(env);
}

// Every field counts as a variable, since `args` and `user_config` hold keys as often as
// `env_vars`.
bool RewriteServeVariables(std::string_view key, Json& value, const Rewrite& rewrite) {
  bool has_changed = false;
  if (value.is_array()) {
    for (Json& item : value.get_array()) has_changed |= RewriteServeVariables("", item, rewrite);
  } else if (value.is_object()) {
    for (auto& field : value.get_object())
      has_changed |= RewriteServeVariables(field.key(), field.value(), rewrite);
  } else {
    has_changed = RewriteValue(key, value, rewrite);
  }
  return has_changed;
}

// `key` is the name of the field that holds `value`, directly or as a list item.
void RewriteVariables(std::string_view key, Json& value, const Rewrite& rewrite) {
  if (key == "runtimeEnvYAML" && JsonView(value).Text().contains("env_vars")) {
    RewriteRuntimeEnv(value, rewrite);
  } else if (key == "serveConfigV2") {
    Json config = ParseServeConfig(JsonView(value).Text());
    if (config.is_null()) RewriteUnparsed(value, rewrite);
    if (RewriteServeVariables("", config, rewrite)) value = WriteYaml(config);
  } else if (key == "redis-password") {
    if (!JsonView(value).Text().contains('$')) RewriteValue("REDIS_PASSWORD", value, rewrite);
  } else if ((key == "env" || key == "redisPassword") && JsonView(value)["value"].exists()) {
    RewriteValue(JsonView(value)["name"].Text("REDIS_PASSWORD"), At(value, {"value"}), rewrite);
  } else if (value.is_array()) {
    for (Json& item : value.get_array()) RewriteVariables(key, item, rewrite);
  } else if (value.is_object()) {
    for (auto& field : value.get_object()) RewriteVariables(field.key(), field.value(), rewrite);
  }
}

void ReplaceSecretValues(Json& object, std::string_view replacement) {
  // A sweep's parameter may well have a name such as pad_token.
  const Strings parameters =
      Words(JsonView(object)["metadata"]["annotations"][annotation::kParameters].Text());
  RewriteVariables("", object, [&](std::string_view name, std::string_view value) {
    const bool is_secret =
        IsSecretVariable(std::ranges::count(parameters, name) > 0 ? "" : name, value);
    return is_secret ? std::optional(std::string(replacement)) : std::nullopt;
  });
}

void MaskUrlsWithin(std::string_view key, Json& value) {
  if (value.is_string()) {
    const std::string text = MaskUrls(value.get_string());
    value = key == "runtimeEnvYAML" || key == "serveConfigV2" ? MaskUrlQueries(text) : text;
  } else if (value.is_array()) {
    for (Json& item : value.get_array()) MaskUrlsWithin(key, item);
  } else if (value.is_object()) {
    for (auto& field : value.get_object()) MaskUrlsWithin(field.key(), field.value());
  }
}

}  // namespace

bool IsSecretVariable(std::string_view name, std::string_view value) {
  // An empty value, a path and a reference to another variable give nothing away.
  const bool is_reference = value.starts_with("$(") || value.starts_with("${");
  const bool is_path = value.starts_with('/') && Lower(name).ends_with("credentials");
  return !value.empty() && !is_reference && !is_path &&
         (HasSecretName(name) || HasUrlWithCredentials(value));
}

void RemoveSecretValues(Json& job) { ReplaceSecretValues(job, kSecretPlaceholder); }

Object WithSecretsMasked(const Object& object) {
  Json masked = object.json();
  for (const std::string_view key :
       {annotation::kLastApplied, annotation::kServeConfig, annotation::kProxyOptions})
    MakeObject(At(masked, {"metadata", "annotations"})).erase(key);
  ReplaceSecretValues(masked, kMask);
  MaskUrlsWithin("", masked);
  return Object(std::move(masked));
}

Strings RestoreSecretValues(Json& job, const StringMap& variables) {
  std::set<std::string> missing;
  const auto restore = [&](std::string_view name,
                           std::string_view value) -> std::optional<std::string> {
    if (value != kSecretPlaceholder) return std::nullopt;
    if (variables.contains(name)) return Lookup(variables, name);
    missing.emplace(name);
    return std::nullopt;
  };
  RewriteVariables("", job, restore);
  return {missing.begin(), missing.end()};
}

}  // namespace heliostat
