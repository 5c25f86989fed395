#include "client/archive_link.h"

#include "backends/kube/access_proof.h"
#include "backends/kube/fallback_http.h"
#include "base/encoding.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// Only the leader answers, but leadership may be changing, and the Service picks any replica.
constexpr int kMostTries = 30;

std::string OperatorNamespace() {
  const std::string chosen = GetEnv("HELIOSTAT_OPERATOR_NAMESPACE");
  return chosen.empty() ? "heliostat" : chosen;
}

Failure NoArchive() {
  return Fail(Code::kNotFound,
              "no operator in namespace {} keeps history and code; give the operator a volume, or "
              "name its namespace in HELIOSTAT_OPERATOR_NAMESPACE",
              OperatorNamespace());
}

Task<bool> HasAccessProofs(Target& target) {
  const Result<HttpResponse> group = co_await target.connection().Send(
      {.target = Format("/apis/{}", InfoOf(Kind::kAccessProof).api_version)});
  co_return group && group->ok();
}

}  // namespace

Task<std::unique_ptr<Http>> ArchiveLink::Connect() {
  ApiConnection& connection = target_.connection();
  if (target_.is_local()) co_return connection.Under("");
  FallbackHttp::Routes routes;
  const Object role =
      (co_await target_.store().Get(Kind::kRole, {OperatorNamespace(), kHistoryLeaderRole}))
          .value_or(Object());
  if (const std::string leader = role["rules"][0]["resourceNames"][0].Text(); !leader.empty())
    routes.push_back(connection.ReachByPortForward(
        {.pod = {OperatorNamespace(), leader}, .port = kHistoryPort}));
  routes.push_back(connection.Under(
      RestPath(Kind::kService, {OperatorNamespace(), kHistoryService}) + ":http/proxy"));
  co_return std::make_unique<FallbackHttp>(target_.loop(), std::move(routes));
}

Async<std::string> ArchiveLink::Prove(std::string ns) {
  Result<std::string> proof;
  for (const Strings& rights : claims_) {
    proof = co_await MakeProof(target_.store(), OperatorNamespace(), ns, rights);
    if (!FailedWith(proof, Code::kDenied)) break;
  }
  if (FailedWith(proof, Code::kDenied) && proof.error().message.contains("you may not")) {
    co_return Fail(Code::kDenied, "{} in {}", need_,
                   ns.empty() ? "every namespace" : "namespace " + ns);
  }
  if (FailedWith(proof, Code::kDenied) && co_await HasAccessProofs(target_)) {
    co_return Fail(Code::kNotFound,
                   "you may not call the operator in namespace {0} for history and code. Ask an "
                   "administrator to add your group to the chart's historyCallers. If the operator "
                   "is not in {0}, name its namespace in HELIOSTAT_OPERATOR_NAMESPACE",
                   OperatorNamespace());
  }
  if (FailedWith(proof, Code::kNotFound) || FailedWith(proof, Code::kDenied)) co_return NoArchive();
  co_return proof;
}

Async<std::string> ArchiveLink::Call(std::string ns, std::string route,
                                     std::optional<std::string> body) {
  HttpRequest request{.method = body ? "POST" : "GET",
                      .target = Format("{}{}{}", kOwnRoutes,
                                       ns.empty() ? "" : "/namespaces/" + PercentEncode(ns), route),
                      .body = std::move(body).value_or("")};
  const bool is_remote = !target_.is_local();
  ArchiveSession& session = target_.archive_session();
  const std::pair claim(ns, claims_.front());
  for (int tries = 1;; ++tries) {
    if (is_remote && !session.proofs.contains(claim)) {
      CO_TRY_ASSIGN(session.proofs[claim], co_await Prove(ns));
      // The operator accepts a request with a body only if it has seen the proof before.
      if (request.method == "POST") CO_TRY(co_await Call(ns, "/code"));
    }
    if (const auto proof = session.proofs.find(claim); proof != session.proofs.end())
      request.headers.Set(std::string(kProofHeader), proof->second);
    if (!session.server) session.server = co_await Connect();
    const std::shared_ptr<Http> server = session.server;
    Result<HttpResponse> response = co_await server->Send(request);
    if (response && response->ok()) co_return std::move(response->body);
    const Error error = response ? ResponseToError(*response) : response.error();
    // Another replica of the operator may have become the leader.
    if (error.code != Code::kExpired) session.server.reset();
    if (is_remote && error.code == Code::kNotFound) co_return NoArchive();
    if (error.code == Code::kExpired) session.proofs.erase(claim);
    const bool is_transient =
        error.code == Code::kExpired ||
        (response ? response->status == 503 && is_remote
                  : error.code == Code::kUnavailable && (request.method == "POST" || is_remote));
    if (!is_transient || tries == kMostTries) co_return Failure(error);
    co_await target_.loop().Sleep(Backoff(tries, 2ms, 200ms));
  }
}

}  // namespace heliostat
