#include "cli/history_client.h"

#include "backend/rest.h"
#include "base/encoding.h"
#include "base/json_text.h"
#include "kube/access_proof.h"
#include "net/url.h"
#include "server/history_routes.h"

namespace heliostat {
namespace {

// The API server's proxy picks any replica, and only the leader answers.
constexpr int kMostTries = 20;

std::string OperatorSpace() {
  const std::string chosen = GetEnv("HELIOSTAT_OPERATOR_NAMESPACE");
  return chosen.empty() ? "heliostat" : chosen;
}

Failure NoHistory() {
  return Fail(Code::kNotFound,
              "no operator in namespace {} keeps history; give it a volume, or name its namespace "
              "in HELIOSTAT_OPERATOR_NAMESPACE",
              OperatorSpace());
}

}  // namespace

Async<> HistoryClient::Prove(std::string space) {
  Result<std::string> proof =
      co_await MakeProof(target_.store(), OperatorSpace(), space, {"jobs", "logs"});
  if (FailedWith(proof, Code::kDenied))
    proof = co_await MakeProof(target_.store(), OperatorSpace(), space, {"jobs"});
  if (FailedWith(proof, Code::kDenied) && proof.error().message.contains("you may not")) {
    co_return Fail(Code::kDenied, "history takes the right to list rayjobs in {}",
                   space.empty() ? "every namespace" : "namespace " + space);
  }
  if (FailedWith(proof, Code::kNotFound) || FailedWith(proof, Code::kDenied)) co_return NoHistory();
  CO_TRY_ASSIGN(proof_, std::move(proof));
  co_return {};
}

Async<std::string> HistoryClient::Get(std::string space, std::string route) {
  HttpRequest request{.target = Format("{}{}{}", kOwnRoutes,
                                       space.empty() ? "" : "/namespaces/" + PercentEncode(space),
                                       route)};
  const bool is_proxied = !target_.is_local();
  if (is_proxied)
    request.target.insert(
        0, RestPath(Kind::kService, {OperatorSpace(), "heliostat-history"}) + ":http/proxy");
  for (int tries = 1;; ++tries) {
    if (is_proxied && proof_.empty()) CO_TRY(co_await Prove(space));
    if (is_proxied) request.headers.Set(std::string(kProofHeader), proof_);
    CO_TRY_ASSIGN(HttpResponse response, co_await target_.connection().Send(request));
    if (response.ok()) co_return std::move(response.body);
    const Error error = ResponseToError(response);
    if (is_proxied && error.code == Code::kNotFound) co_return NoHistory();
    if (error.code == Code::kExpired) proof_.clear();
    const bool may_pass = error.code == Code::kExpired || (is_proxied && response.status == 503);
    if (!may_pass || tries == kMostTries)
      co_return Fail(error.code, "cannot read history: {}", error.message);
    co_await target_.loop().Sleep(Backoff(tries, 2ms, 200ms));
  }
}

Async<HistoryClient::Page> HistoryClient::Jobs(std::string space, std::string labels,
                                               int64_t limit) {
  CO_TRY_ASSIGN(
      const std::string body,
      co_await Get(std::move(space), WithQuery("/jobs", {{"labelSelector", labels},
                                                         {"limit", std::to_string(limit)}})));
  CO_TRY_ASSIGN(Json list, ParseJson(body));
  Page page{.has_more = JsonView(list)["more"].IsTrue()};
  for (Json& job : MakeArray(At(list, {"items"}))) page.jobs.emplace_back(std::move(job));
  co_return page;
}

Async<std::vector<AttemptRecord>> HistoryClient::Attempts(Key job, std::string uid) {
  CO_TRY_ASSIGN(
      const std::string body,
      co_await Get(job.space, WithQuery("/jobs/" + PercentEncode(job.name), {{"uid", uid}})));
  CO_TRY_ASSIGN(const Json list, ParseJson(body));
  std::vector<AttemptRecord> records;
  for (const JsonView item : JsonView(list)["items"].Items())
    records.push_back(AttemptRecord::FromJson(item));
  co_return records;
}

Async<std::string> HistoryClient::ReadLog(AttemptId attempt, int64_t offset) {
  return Get(attempt.space, Format("/logs/{}/{}?offset={}", PercentEncode(attempt.job_uid),
                                   attempt.number, offset));
}

}  // namespace heliostat
