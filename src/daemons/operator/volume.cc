#include "daemons/operator/volume.h"

#include <algorithm>

#include "base/log.h"
#include "net/http/url.h"
#include "store/rest.h"

namespace heliostat {
namespace {

Result<StoreAccess> LocateByService(const std::string& host, const CodeStore& code, const Key& job,
                                    const AttemptId& attempt, const std::string& shipment) {
  TRY_ASSIGN(Json poll, DescribeNodePoll(code, attempt));
  At(poll, {"host"}) = host;
  TRY_ASSIGN(const std::string key, code.TokenKey());
  const std::string path =
      WithQuery(Format("{}/namespaces/{}/code/{{}}", kOwnRoutes, job.ns),
                {{attempt.number == AttemptId::kOfService ? "service" : "job", job.name},
                 {"shipment", shipment}});
  const JsonObject headers{
      {kPodTokenHeader, CodeStore::TokenFor(key, {job.ns, shipment}, attempt.job_uid)}};
  return StoreAccess{.code = JsonObject{{"host", host}, {"path", path}, {"headers", headers}},
                     .outputs = std::move(poll)};
}

// Lets callers port-forward to this pod, unless it has a sidecar. RBAC opens all of a pod's ports,
// and a sidecar's, such as a proxy's admin port, trust whoever connects from within the pod.
Async<> OpenPortToCallers(ObjectStore& store, const Key& own_pod) {
  CO_TRY_ASSIGN(const Object pod, co_await store.Get(Kind::kPod, own_pod));
  const bool has_sidecar = pod["spec"]["containers"][1].exists() ||
                           pod["spec"]["initContainers"].Find("restartPolicy", "Always").exists();
  Json patch;
  JsonArray& rules = MakeArray(At(patch, {"rules"}));
  if (!has_sidecar) {
    rules.push_back(JsonObject{{"apiGroups", ToJson(Strings{""})},
                               {"resources", ToJson(Strings{"pods/portforward"})},
                               {"resourceNames", ToJson(Strings{own_pod.name})},
                               {"verbs", ToJson(Words("get create"))}});
  }
  CO_TRY(co_await store.Patch(Kind::kRole, {own_pod.ns, kHistoryLeaderRole}, std::move(patch)));
  if (has_sidecar)
    co_return Fail(Code::kDenied, "this pod has a sidecar, whose ports must stay closed");
  co_return {};
}

}  // namespace

OperatorVolume::OperatorVolume(IoLoop& loop, const Path& folder, ObjectStore& store,
                               const Key& own_pod, const std::string& cluster_domain)
    : loop_(loop),
      archive_(loop, folder, /*is_volume=*/true,
               std::bind_front(LocateByService, Format("{}.{}.svc.{}:{}", kHistoryService,
                                                       own_pod.ns, cluster_domain, kHistoryPort))),
      proofs_(loop, store, own_pod.ns) {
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

// The rule is written again now and then, since installing anew may empty the Role.
Task<> OperatorVolume::KeepLeaderRole(ObjectStore& store, Key own_pod) {
  for (bool has_said = false;;) {
    const Result<> opened = co_await OpenPortToCallers(store, own_pod);
    if (!opened && !FailedWith(opened, Code::kUnavailable) && !std::exchange(has_said, true))
      LogInfo("callers can reach history only through the API server's proxy: {}",
              opened.error().message);
    co_await loop_.Sleep(opened || has_said ? 1min : 1s);
  }
}

std::optional<HttpResponse> OperatorVolume::Screen(const HttpRequest& request) {
  const bool has_body = ParseInt(request.headers.Get("Content-Length")).value_or(0) > 0 ||
                        !request.headers.Get("Transfer-Encoding").empty();
  if (!has_body || proofs_.Knows(request.headers.Get(kProofHeader)) ||
      (!token_key_.empty() && IsNodePoll(token_key_, request)))
    return std::nullopt;
  // A node that gets a permanent error stops offering its outputs, so this error is transient.
  if (token_key_.empty())
    return ErrorResponse({Code::kUnavailable, "the history volume has not been read yet"});
  return ErrorResponse(
      {Code::kExpired,
       "a request with a body needs an AccessProof that an earlier request has presented"});
}

Task<> OperatorVolume::Answer(const JobFinder& find_job, Exchange& exchange) {
  return ServeOwnRoutes(
      loop_, archive_, find_job, exchange, [this, &exchange](std::string ns) -> Async<Rights> {
        CO_TRY_ASSIGN(
            const Strings proved,
            co_await proofs_.Check(exchange.request().headers.Get(kProofHeader), std::move(ns)));
        const auto has = [&](const char* right) { return std::ranges::count(proved, right) > 0; };
        co_return Rights{.jobs = has("jobs"), .logs = has("logs"), .code = has("code")};
      });
}

}  // namespace heliostat
