#include "plan/cluster/rbac.h"

#include "plan/pods/container.h"

namespace heliostat {

Json PolicyRule(const std::string& group, const std::string& resource, std::string_view verbs) {
  return JsonObject{{"apiGroups", ToJson(Strings{group})},
                    {"resources", ToJson(Strings{resource})},
                    {"verbs", ToJson(Words(verbs))}};
}

Json BuildRoleBinding(const Cluster& cluster, const std::string& name, const std::string& role,
                      const std::string& account) {
  Json binding = cluster.NewChild(Kind::kRoleBinding, name, cluster.ChildLabels());
  Append(binding, "subjects",
         JsonObject{
             {"kind", "ServiceAccount"}, {"name", account}, {"namespace", cluster.object.ns()}});
  At(binding, {"roleRef"}) =
      JsonObject{{"apiGroup", "rbac.authorization.k8s.io"}, {"kind", "Role"}, {"name", role}};
  return binding;
}

}  // namespace heliostat
