#include "backends/local/loopback/loopback_dashboard.h"

#include "api/service/serve_config.h"
#include "backends/local/addresses.h"
#include "backends/local/loopback/translation.h"
#include "base/json/text.h"

namespace heliostat {

namespace {

void TranslateVariables(const Loopback& loopback, Json& holder) {
  for (const auto& [name, value] : JsonView(holder)["runtime_env"]["env_vars"].TextFields()) {
    if (std::string translated = Translate(value, loopback.replacements); translated != value)
      At(holder, {"runtime_env", "env_vars", name}) = translated;
  }
}

void AdaptSubmission(const Loopback& loopback, Json& submission) {
  if (const JsonView entrypoint = JsonView(submission)["entrypoint"];
      entrypoint.json().is_string()) {
    const std::string translated = Translate(entrypoint.Text(), loopback.replacements);
    At(submission, {"entrypoint"}) = translated;
  }
  TranslateVariables(loopback, submission);
}

// Left alone, each node's proxy would listen on the same port of every interface.
void AdaptServeConfig(const Loopback& loopback, Json& config) {
  const int port = loopback.Port(static_cast<int>(ProxyPortOf(config)));
  At(config, {"proxy_location"}) = "HeadOnly";
  At(config, {"http_options", "host"}) = kLoopbackAddress;
  At(config, {"http_options", "port"}) = port;
  for (Json& application : MakeArray(At(config, {"applications"})))
    TranslateVariables(loopback, application);
}

}  // namespace

void AdaptRequest(const Loopback& loopback, HttpRequest& request) {
  if (!loopback.token.empty())
    request.headers.Set("X-Ray-Authorization", "Bearer " + loopback.token);
  const bool is_submission = request.method == "POST" && request.target == "/api/jobs/";
  const bool is_serve_config =
      request.method == "PUT" && request.target == "/api/serve/applications/";
  if (loopback.replacements.empty() || !(is_submission || is_serve_config)) return;
  const Json original = ParseJson(request.body).value_or(Json());
  Json adapted = original;
  is_submission ? AdaptSubmission(loopback, adapted) : AdaptServeConfig(loopback, adapted);
  if (adapted != original) request.body = WriteJson(adapted);
}

}  // namespace heliostat
