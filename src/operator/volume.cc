#include "operator/volume.h"

#include <algorithm>

#include "backend/rest.h"
#include "base/log.h"
#include "net/url.h"

namespace heliostat {
namespace {

Result<StoreAccess> LocateByService(const std::string& host, const CodeStore& code, const Key& job,
                                    const AttemptId& attempt, const std::string& shipment) {
  TRY_ASSIGN(Json poll, DescribeNodePoll(code, attempt));
  At(poll, {"host"}) = host;
  TRY_ASSIGN(const std::string key, code.TokenKey());
  const std::string path = WithQuery(Format("{}/namespaces/{}/code/{{}}", kOwnRoutes, job.space),
                                     {{"job", job.name}, {"shipment", shipment}});
  const JsonObject headers{
      {kPodTokenHeader, CodeStore::TokenFor(key, {job.space, shipment}, attempt.job_uid)}};
  return StoreAccess{.code = JsonObject{{"host", host}, {"path", path}, {"headers", headers}},
                     .outputs = std::move(poll)};
}

}  // namespace

OperatorVolume::OperatorVolume(IoLoop& loop, const Path& folder, ObjectStore& store,
                               const Key& own_pod, const std::string& cluster_domain)
    : loop_(loop),
      archive_(
          loop, folder, /*is_volume=*/true,
          std::bind_front(LocateByService, Format("{}.{}.svc.{}:{}", kHistoryService, own_pod.space,
                                                  cluster_domain, kHistoryPort))),
      proofs_(loop, store, own_pod.space) {
  tasks_.Spawn(KeepTokenKey());
  tasks_.Spawn(KeepLeaderRole(store, own_pod));
}

void OperatorVolume::Retain(const Retention& retention) {
  archive_.Post([retention](Archive& archive) { archive.Retain(retention); });
}

// The key changes if the volume is wiped.
Task<> OperatorVolume::KeepTokenKey() {
  const auto read = [](Archive& archive) -> Async<std::string> {
    co_return archive.code().TokenKey();
  };
  while (true) {
    token_key_ = (co_await archive_.Call<std::string>(read)).value_or(token_key_);
    co_await loop_.Sleep(5s);
  }
}

// RBAC cannot pick pods by label, and callers must reach no other pod of the namespace. The rule is
// written again now and then, since installing anew may empty the Role.
Task<> OperatorVolume::KeepLeaderRole(ObjectStore& store, Key own_pod) {
  const JsonObject rule{{"apiGroups", ToJson(Strings{""})},
                        {"resources", ToJson(Strings{"pods/portforward"})},
                        {"resourceNames", ToJson(Strings{own_pod.name})},
                        {"verbs", ToJson(Words("get create"))}};
  Json patch;
  MakeArray(At(patch, {"rules"})).push_back(rule);
  for (bool has_warned = false;;) {
    const Result<Object> role =
        co_await store.Patch(Kind::kRole, {own_pod.space, kHistoryLeaderRole}, patch);
    if (!role && !FailedWith(role, Code::kUnavailable) && !std::exchange(has_warned, true))
      LogInfo("callers can reach history only through the API server's proxy: {}",
              role.error().message);
    co_await loop_.Sleep(role || has_warned ? 1min : 1s);
  }
}

std::optional<HttpResponse> OperatorVolume::Screen(const HttpRequest& request) {
  const bool has_body = ParseInt(request.headers.Get("Content-Length")).value_or(0) > 0 ||
                        !request.headers.Get("Transfer-Encoding").empty();
  if (!has_body || proofs_.Knows(request.headers.Get(kProofHeader)) ||
      (!token_key_.empty() && IsNodePoll(token_key_, request)))
    return std::nullopt;
  // A node that is refused for good gives its outputs up.
  if (token_key_.empty())
    return ErrorResponse({Code::kUnavailable, "the history volume has not been read yet"});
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
