#include "api/labels.h"
#include "plan/pods/container.h"
#include "plan/pods/pod_builder.h"

namespace heliostat {

std::string StorageNamespace(const Cluster& cluster) {
  for (std::string choice :
       {cluster.spec.fields["gcsFaultToleranceOptions"]["externalStorageNamespace"].Text(),
        cluster.object.Annotation(annotation::kStorageNamespace)}) {
    if (!choice.empty()) return choice;
  }
  return cluster.object.uid();
}

void AddFaultTolerance(const Cluster& cluster, const GroupSpec& group, Json& ray_container) {
  if (!cluster.spec.fault_tolerant) return;
  if (!group.is_head) {
    AddDefaultVariable(ray_container, Variable("RAY_gcs_rpc_server_reconnect_timeout_s", "600"));
    return;
  }
  AddDefaultVariable(ray_container,
                     Variable("RAY_external_storage_namespace", StorageNamespace(cluster)));
  const JsonView options = cluster.spec.fields["gcsFaultToleranceOptions"];
  if (!options.exists()) {
    // The clean-up Job has no `ray start` to read the password from.
    const JsonView password = group.fields["rayStartParams"]["redis-password"];
    if (password.exists()) {
      AddDefaultVariable(ray_container, Variable("REDIS_PASSWORD", password.Text()));
    }
    return;
  }
  AddVariable(ray_container, Variable("RAY_REDIS_ADDRESS", options["redisAddress"].Text()));
  const auto add_credential = [&](std::string_view name, JsonView source) {
    if (!source.exists()) return;
    Json variable = JsonObject{{"name", name}};
    CopyFields(variable, source, "value valueFrom");
    AddVariable(ray_container, std::move(variable));
  };
  add_credential("REDIS_USERNAME", options["redisUsername"]);
  add_credential("REDIS_PASSWORD", options["redisPassword"]);
}

}  // namespace heliostat
