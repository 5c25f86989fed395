#include "api/labels.h"
#include "plan/cluster/gcs_claim.h"
#include "plan/pods/container.h"
#include "plan/pods/pod_builder.h"

namespace heliostat {
namespace {

void AddRocksDb(const Cluster& cluster, Json& pod_spec) {
  Json& ray = FirstContainer(pod_spec);
  AddVariable(ray, Variable("RAY_gcs_storage", "rocksdb"));
  AddVariable(ray, Variable("RAY_gcs_storage_path", kGcsFolder));
  Json mount = JsonObject{{"name", kGcsVolume}, {"mountPath", kGcsFolder}};
  CopyFields(mount, cluster.spec.fields["gcsFaultToleranceOptions"]["storage"], "subPath");
  Append(ray, "volumeMounts", std::move(mount));
  Json volume = JsonObject{{"name", kGcsVolume}};
  At(volume, {"persistentVolumeClaim", "claimName"}) = GcsClaimName(cluster);
  Append(pod_spec, "volumes", std::move(volume));
}

}  // namespace

std::string StorageNamespace(const Cluster& cluster) {
  for (std::string choice :
       {cluster.spec.fields["gcsFaultToleranceOptions"]["externalStorageNamespace"].Text(),
        cluster.object.Annotation(annotation::kStorageNamespace)}) {
    if (!choice.empty()) return choice;
  }
  return cluster.object.uid();
}

void AddFaultTolerance(const Cluster& cluster, const GroupSpec& group, Json& pod_spec) {
  if (!cluster.spec.fault_tolerant) return;
  Json& ray_container = FirstContainer(pod_spec);
  if (!group.is_head) {
    AddDefaultVariable(ray_container, Variable("RAY_gcs_rpc_server_reconnect_timeout_s", "600"));
    return;
  }
  if (cluster.spec.rocksdb) {
    AddRocksDb(cluster, pod_spec);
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
