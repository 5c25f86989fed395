#include "operator/volume.h"

#include <algorithm>

#include "backend/rest.h"
#include "net/url.h"

namespace heliostat {

OperatorVolume::OperatorVolume(EventLoop& loop, const Path& folder, ObjectStore& store,
                               const std::string& own_space, const std::string& cluster_domain)
    : host_(Format("heliostat-history.{}.svc.{}:8084", own_space, cluster_domain)),
      archive_(loop, folder, /*is_volume=*/true, std::bind_front(&OperatorVolume::Locate, this)),
      proofs_(loop, store, own_space) {}

Result<Json> OperatorVolume::Locate(const Key& job, const std::string& uid,
                                    const std::string& shipment) {
  TRY_ASSIGN(const std::string token, archive_.code().TokenFor({job.space, shipment}, uid));
  const std::string path = WithQuery(Format("{}/namespaces/{}/code/{{}}", kOwnRoutes, job.space),
                                     {{"job", job.name}, {"shipment", shipment}});
  return JsonObject{
      {"host", host_}, {"path", path}, {"headers", JsonObject{{kPodTokenHeader, token}}}};
}

std::optional<HttpResponse> OperatorVolume::Screen(const HttpRequest& request) const {
  const bool has_body = ParseInt(request.headers.Get("Content-Length")).value_or(0) > 0 ||
                        !request.headers.Get("Transfer-Encoding").empty();
  if (!has_body || proofs_.Knows(request.headers.Get(kProofHeader))) return std::nullopt;
  return ErrorResponse(
      {Code::kExpired, "a request with a body needs a proof that has been shown before"});
}

Task<> OperatorVolume::Answer(const JobFinder& find_job, Exchange& exchange) {
  return ServeOwnRoutes(
      archive_, find_job, exchange, [this, &exchange](std::string space) -> Async<Rights> {
        CO_TRY_ASSIGN(
            const Strings proved,
            co_await proofs_.Check(exchange.request().headers.Get(kProofHeader), std::move(space)));
        const auto has = [&](const char* right) { return std::ranges::count(proved, right) > 0; };
        co_return Rights{.jobs = has("jobs"), .logs = has("logs"), .code = has("code")};
      });
}

}  // namespace heliostat
