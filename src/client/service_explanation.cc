#include "api/labels.h"
#include "api/service/status.h"
#include "client/services.h"
#include "plan/service/revisions.h"

namespace heliostat {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 2> kRoles = {
    {{"active", "activeServiceStatus"}, {"pending", "pendingServiceStatus"}}};

std::string IndentLines(std::string_view text) {
  std::string indented;
  for (const std::string& line : Split(text, '\n')) indented += Format("  {}\n", line);
  return indented;
}

std::string DescribeServiceCluster(std::string_view role, JsonView record) {
  std::string text = Format("  {} is {}", record["rayClusterName"].Text(), role);
  if (record["targetCapacity"].exists())
    text +=
        Format(", with {}% of the capacity and {}% of the traffic",
               record["targetCapacity"].ScalarText(), record["trafficRoutedPercent"].ScalarText());
  text += "\n";
  for (const auto& [name, application] : record["applicationStatuses"].Fields()) {
    Strings deployments;
    for (const auto& [deployment, own] : application["serveDeploymentStatuses"].Fields())
      deployments.push_back(Format("{} {}", deployment, own["status"].Text()));
    text += Format("    {}  {}{}\n", name, application["status"].Text(),
                   deployments.empty() ? "" : Format("  ({})", Join(deployments, ", ")));
  }
  return text;
}

}  // namespace

Json ServiceExplanation::ToJson() const {
  JsonArray listed;
  for (const Object& revision : revisions) {
    listed.push_back(JsonObject{
        {"revision", RevisionNumber(revision)},
        {"createdAt", FormatTime(revision.created())},
        {"servedAt", revision.metadata()["annotations"][annotation::kServingSince].json()}});
  }
  const std::optional<Diagnosis> diagnosis = DiagnosisOf(service);
  JsonObject json{{"name", service.name()},
                  {"namespace", service.ns()},
                  {"state", ServiceStateOf(service)},
                  {"message", ServiceMessageOf(service)},
                  {"diagnosis", diagnosis ? diagnosis->ToJson() : Json()},
                  {"ineffectiveEdits",
                   heliostat::ToJson(Split(service.Annotation(annotation::kMessage), '\n'))},
                  {"url", url.empty() ? Json() : Json(url)},
                  {"revisions", std::move(listed)}};
  for (const auto& [role, field] : kRoles) {
    const JsonView record = service["status"][field];
    json[role] = record["rayClusterName"].exists() ? record.json() : Json();
  }
  return json;
}

std::string ServiceExplanation::ToText() const {
  std::string text = Format("RayService {} is {}", service.name(), ServiceStateOf(service));
  const int64_t endpoints = service["status"]["numServeEndpoints"].Int().value_or(0);
  if (endpoints > 0)
    text +=
        Format(", with {}{}", Count(endpoints, "endpoint"), url.empty() ? "" : " behind " + url);
  text += "\n";
  const auto add = [&](std::string_view heading, std::string_view body) {
    if (!body.empty()) text += Format("\n{}\n{}", heading, body);
  };
  add("Cause",
      IndentLines(service["status"].exists() ? ServiceMessageOf(service)
                                             : "No operator has acted on this service; `heliostat "
                                               "doctor` checks whether one is running"));
  add("Evidence", IndentLines(DiagnosisOf(service).value_or(Diagnosis()).evidence));
  add("Edits without effect", IndentLines(service.Annotation(annotation::kMessage)));
  std::string clusters;
  for (const auto& [role, field] : kRoles) {
    if (const JsonView record = service["status"][field]; record["rayClusterName"].exists())
      clusters += DescribeServiceCluster(role, record);
  }
  add("Clusters", clusters);
  std::string history;
  for (const Object& revision : revisions) {
    const std::string served = revision.Annotation(annotation::kServingSince);
    history +=
        Format("  {}  created {}, {}\n", RevisionNumber(revision), FormatTime(revision.created()),
               served.empty() ? "has not served" : "first served " + served);
  }
  add("Revisions", history);
  return EscapeControls(text);
}

Task<ServiceExplanation> ExplainService(Target& target, Object service) {
  ServiceExplanation explanation{.service = service};
  explanation.url = (co_await FindServiceUrl(target, service)).value_or("");
  explanation.revisions = (co_await ListRevisions(target, service)).value_or(Objects());
  co_return explanation;
}

}  // namespace heliostat
