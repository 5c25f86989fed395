#include "backends/local/loopback/loopback_dashboard.h"

#include "backends/local/loopback/translation.h"
#include "base/json/text.h"

namespace heliostat {

void AdaptRequest(const Loopback& loopback, HttpRequest& request) {
  if (!loopback.token.empty())
    request.headers.Set("X-Ray-Authorization", "Bearer " + loopback.token);
  if (loopback.replacements.empty() || request.method != "POST" || request.target != "/api/jobs/")
    return;

  const Json original = ParseJson(request.body).value_or(Json());
  Json submission = original;
  const auto translate = [&](JsonView text, std::initializer_list<std::string_view> path) {
    if (text.json().is_string())
      At(submission, path) = Translate(text.Text(), loopback.replacements);
  };
  translate(JsonView(original)["entrypoint"], {"entrypoint"});
  const JsonView env = JsonView(original)["runtime_env"];
  for (const auto& [name, value] : env["env_vars"].Fields())
    translate(value, {"runtime_env", "env_vars", name});
  if (submission != original) request.body = WriteJson(submission);
}

}  // namespace heliostat
