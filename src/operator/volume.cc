#include "operator/volume.h"

#include <algorithm>

#include "backend/rest.h"
#include "net/url.h"

namespace heliostat {

OperatorVolume::OperatorVolume(EventLoop& loop, const Path& folder, ObjectStore& store,
                               const std::string& own_space, const std::string& cluster_domain)
    : loop_(loop),
      host_(Format("heliostat-history.{}.svc.{}:8084", own_space, cluster_domain)),
      archive_(loop, folder, /*is_volume=*/true, std::bind_front(&OperatorVolume::Locate, this)),
      proofs_(loop, store, own_space) {}

Result<StoreAccess> OperatorVolume::Locate(const Key& job, const AttemptId& attempt,
                                           const std::string& shipment) {
  TRY_ASSIGN(Json poll, DescribeNodePoll(archive_.code(), attempt));
  At(poll, {"host"}) = host_;
  TRY_ASSIGN(const std::string token,
             archive_.code().TokenFor({job.space, shipment}, attempt.job_uid));
  const std::string path = WithQuery(Format("{}/namespaces/{}/code/{{}}", kOwnRoutes, job.space),
                                     {{"job", job.name}, {"shipment", shipment}});
  const JsonObject headers{{kPodTokenHeader, token}};
  return StoreAccess{.code = JsonObject{{"host", host_}, {"path", path}, {"headers", headers}},
                     .outputs = std::move(poll)};
}

std::optional<HttpResponse> OperatorVolume::Screen(const HttpRequest& request) {
  const bool has_body = ParseInt(request.headers.Get("Content-Length")).value_or(0) > 0 ||
                        !request.headers.Get("Transfer-Encoding").empty();
  if (!has_body || proofs_.Knows(request.headers.Get(kProofHeader)) ||
      IsNodePoll(archive_.code(), request))
    return std::nullopt;
  return ErrorResponse(
      {Code::kExpired, "a request with a body needs a proof that has been shown before"});
}

Task<> OperatorVolume::Answer(const JobFinder& find_job, Exchange& exchange) {
  return ServeOwnRoutes(
      loop_, archive_, find_job, exchange, [this, &exchange](std::string space) -> Async<Rights> {
        CO_TRY_ASSIGN(
            const Strings proved,
            co_await proofs_.Check(exchange.request().headers.Get(kProofHeader), std::move(space)));
        const auto has = [&](const char* right) { return std::ranges::count(proved, right) > 0; };
        co_return Rights{.jobs = has("jobs"), .logs = has("logs"), .code = has("code")};
      });
}

}  // namespace heliostat
