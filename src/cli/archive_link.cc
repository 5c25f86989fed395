#include "cli/archive_link.h"

#include "backend/rest.h"
#include "base/encoding.h"
#include "kube/access_proof.h"
#include "server/own_routes.h"

namespace heliostat {
namespace {

// The API server's proxy picks any replica, and only the leader answers.
constexpr int kMostTries = 30;

std::string OperatorSpace() {
  const std::string chosen = GetEnv("HELIOSTAT_OPERATOR_NAMESPACE");
  return chosen.empty() ? "heliostat" : chosen;
}

Failure NoArchive() {
  return Fail(Code::kNotFound,
              "no operator in namespace {} keeps history and code; give it a volume, or name its "
              "namespace in HELIOSTAT_OPERATOR_NAMESPACE",
              OperatorSpace());
}

}  // namespace

Async<> ArchiveLink::Prove(std::string space) {
  Result<std::string> proof;
  for (const Strings& rights : claims_) {
    proof = co_await MakeProof(target_.store(), OperatorSpace(), space, rights);
    if (!FailedWith(proof, Code::kDenied)) break;
  }
  if (FailedWith(proof, Code::kDenied) && proof.error().message.contains("you may not")) {
    co_return Fail(Code::kDenied, "{} in {}", need_,
                   space.empty() ? "every namespace" : "namespace " + space);
  }
  if (FailedWith(proof, Code::kNotFound) || FailedWith(proof, Code::kDenied)) co_return NoArchive();
  CO_TRY_ASSIGN(proof_, std::move(proof));
  co_return {};
}

Async<std::string> ArchiveLink::Call(std::string space, std::string route,
                                     std::optional<std::string> body) {
  HttpRequest request{
      .method = body ? "POST" : "GET",
      .target = Format("{}{}{}", kOwnRoutes,
                       space.empty() ? "" : "/namespaces/" + PercentEncode(space), route),
      .body = std::move(body).value_or("")};
  const bool is_proxied = !target_.is_local();
  if (is_proxied)
    request.target.insert(
        0, RestPath(Kind::kService, {OperatorSpace(), "heliostat-history"}) + ":http/proxy");
  for (int tries = 1;; ++tries) {
    if (is_proxied && proof_.empty()) {
      CO_TRY(co_await Prove(space));
      // A body is taken only once the proof has been shown.
      if (request.method == "POST") CO_TRY(co_await Call(space, "/code"));
    }
    if (is_proxied) request.headers.Set(std::string(kProofHeader), proof_);
    Result<HttpResponse> response = co_await target_.connection().Send(request);
    if (response && response->ok()) co_return std::move(response->body);
    const Error error = response ? ResponseToError(*response) : response.error();
    if (is_proxied && error.code == Code::kNotFound) co_return NoArchive();
    if (error.code == Code::kExpired) proof_.clear();
    const bool may_pass =
        error.code == Code::kExpired ||
        (response ? response->status == 503 && is_proxied : request.method == "POST");
    if (!may_pass || tries == kMostTries) co_return Failure(error);
    co_await target_.loop().Sleep(Backoff(tries, 2ms, 200ms));
  }
}

}  // namespace heliostat
