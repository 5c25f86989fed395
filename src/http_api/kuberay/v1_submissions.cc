#include "client/objects.h"
#include "http_api/kuberay/messages.h"
#include "http_api/kuberay/routes.h"
#include "http_api/kuberay/schema.h"
#include "plan/pods/container.h"
#include "ray/jobs_client.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// The reply is one JSON string, so it is held whole.
constexpr size_t kLargestLog = size_t{64} << 20U;
constexpr Duration kLogTimeLimit = 120s;

Async<Json> Submit(JobsClient& ray, std::string body) {
  CO_TRY_ASSIGN(const Json message, ReadMessage("SubmissionRequest", body));
  CO_TRY_ASSIGN(const Json request, ToRayRequest(message));
  CO_TRY(co_await ray.Submit(request));
  co_return JsonObject{{"submissionId", JsonView(request)["submission_id"].Text()}};
}

Async<Json> List(JobsClient& ray) {
  CO_TRY_ASSIGN(const Json records, co_await ray.DescribeAll());
  Json list = JsonObject();
  for (const JsonView record : JsonView(records).Items())
    Append(list, "submissions", FromRayRecord(record));
  co_return NormalizeMessage("Submissions", list);
}

Async<Json> ReadLog(JobsClient& ray, JsonView record) {
  std::string log;
  const auto keep = [&log](std::string_view bytes) -> Result<> {
    if (log.size() + bytes.size() > kLargestLog) {
      return Fail(Code::kInternal, "the log is over {} MiB; read it through the dashboard proxy",
                  kLargestLog >> 20U);
    }
    log += bytes;
    return {};
  };
  const std::string node = record["driver_node_id"].Text();
  if (!node.empty() && record["status"].Text() != "PENDING")
    CO_TRY(co_await ray.ReadLog(DriverLogName(record["submission_id"].Text()), node, keep));
  co_return JsonObject{{"log", WholeCharacters(log)}};
}

Async<Json> ActOnOne(const ApiCall& call, JobsClient& ray) {
  const std::string id = call.Variable("id");
  Json record;
  if (IsSubmissionId(id)) {
    CO_TRY_ASSIGN(record, co_await ray.Describe(id));
  }
  if (record.is_null())
    co_return Fail(Code::kConflict, "cluster {} has no submission \"{}\"", call.Variable("cluster"),
                   id);

  const std::string& method = call.request().method;
  if (call.Variable("part") == "log")
    co_return co_await WithTimeout(call.target.loop(), kLogTimeLimit, ReadLog(ray, record));
  if (method == "GET") co_return NormalizeMessage("Submission", FromRayRecord(record));
  if (method == "POST") CO_TRY(co_await ray.Stop(id));
  if (method == "DELETE") CO_TRY(co_await ray.Delete(id));
  co_return JsonObject();
}

Async<Json> Act(const ApiCall& call, JobsClient& ray) {
  if (call.variables.contains("id")) return ActOnOne(call, ray);
  return call.request().method == "POST" ? Submit(ray, call.request().body) : List(ray);
}

}  // namespace

Async<HttpResponse> v1::ActOnSubmissions(const ApiCall& call) {
  CO_TRY_ASSIGN(const Object cluster, co_await FindServed(call.target.store(), Kind::kRayCluster,
                                                          {call.ns(), call.Variable("cluster")}));
  // Only a new submission needs all the workers. A running one is followed while they come and go.
  const bool submits = call.request().method == "POST" && !call.variables.contains("id");
  const Result<RayAccess> head = co_await FindRay(call.target, cluster);
  if (cluster["status"]["state"].Text() != "ready" &&
      (submits || FailedWith(head, Code::kUnavailable)))
    co_return Fail(Code::kConflict, "cluster {} is not ready", cluster.name());
  CO_TRY(head);

  const std::unique_ptr<Http> dashboard = call.target.Reach(head->dashboard);
  JobsClient ray(call.target.loop(), *dashboard);
  if (!head->token.empty()) ray.UseToken(head->token);
  CO_TRY_ASSIGN(const Json reply, co_await Act(call, ray));
  co_return JsonResponse(200, reply);
}

}  // namespace heliostat
