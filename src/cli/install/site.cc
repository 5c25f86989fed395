#include "cli/install/site.h"

#include <algorithm>

#include "daemons/operator/installation.h"
#include "store/rest.h"

namespace heliostat {

Async<Site> Site::Survey(Target& target, std::string ns) {
  constexpr int64_t kFirstWithAdmissionPolicies = 30;
  CO_TRY_ASSIGN(const Json version, co_await target.CallApi("/version"));
  CO_TRY_ASSIGN(const Json apis, co_await target.CallApi("/apis"));
  const auto has_group = [&](const char* name) {
    return JsonView(apis)["groups"].Find("name", name).exists();
  };
  Site site{.is_openshift = has_group("security.openshift.io")};
  site.has_admission_policies = MinorVersionIn(version) >= kFirstWithAdmissionPolicies;
  if (!JsonView(version)["gitVersion"].Text().contains("gke") && !has_group("networking.gke.io"))
    site.everyone = "system:authenticated";

  // A transient error must not be taken for a missing claim, which would move history elsewhere.
  const Result<Object> claim =
      co_await target.store().Get(Kind::kPersistentVolumeClaim, {std::move(ns), kHistoryClaim});
  if (FailedWith(claim, Code::kUnavailable)) CO_TRY(claim);
  const Result<bool> has_class = co_await HasDefaultStorageClass(target.store());
  if (FailedWith(has_class, Code::kUnavailable)) CO_TRY(has_class);
  site.has_storage = claim || has_class.value_or(false);
  co_return site;
}

Async<bool> HasDefaultStorageClass(ObjectStore& store) {
  CO_TRY_ASSIGN(const Objects classes, co_await store.ListAll({Kind::kStorageClass}));
  co_return std::ranges::any_of(classes, [](const Object& each) {
    return each.Annotation("storageclass.kubernetes.io/is-default-class") == "true";
  });
}

}  // namespace heliostat
