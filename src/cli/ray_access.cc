#include "cli/ray_access.h"

#include "base/encoding.h"
#include "plan/cluster.h"

namespace heliostat {

Async<RayAccess> FindRay(Target& target, Object cluster) {
  const Cluster view(cluster, target.settings());
  CO_TRY_ASSIGN(const Objects pods, co_await target.PodsOf(cluster.key()));
  const std::optional<Endpoint> dashboard = view.DashboardOn(FindHead(pods));
  if (!dashboard) co_return Fail(Code::kUnavailable, "cluster {} has no running head", view.name);
  RayAccess access{.dashboard = *dashboard};
  if (const std::string name = view.TokenSecretName(); !name.empty()) {
    CO_TRY_ASSIGN(const Object secret,
                  co_await target.store().Get(Kind::kSecret, {cluster.space(), name}));
    access.token = Trim(DecodeBase64(secret["data"]["auth_token"].Text()).value_or(""));
  }
  co_return access;
}

}  // namespace heliostat
