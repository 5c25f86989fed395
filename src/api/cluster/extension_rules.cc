// The rules of a cluster's optional features.
#include <algorithm>

#include "api/cluster/spec.h"
#include "api/labels.h"
#include "api/rules.h"

namespace heliostat {
namespace {

void ForbidVariables(const Field& container, std::string_view names, std::string_view why) {
  for (const std::string& name : Words(names)) VariableIn(container["env"], name).Forbid(why);
}

void ForbidMount(const Field& container, std::string_view volume, std::string_view path,
                 std::string_view why) {
  for (const Field& mount : container["volumeMounts"].Children()) {
    if (mount["name"].Text() == volume || mount["mountPath"].Text() == path) mount.Forbid(why);
  }
}

void ForbidName(const Field& list, std::string_view name, std::string_view why) {
  for (const Field& item : list.Children()) {
    if (item["name"].Text() == name) item["name"].Forbid(why);
  }
}

void CheckAuth(const Field& options, const ClusterSpec& cluster) {
  if (cluster.token_auth && !cluster.RayIsAtLeast(2, 52))
    options["mode"].Report("token needs rayVersion 2.52.0 or later");
  if (!cluster.kubernetes_tokens) return;
  const Field flag = options["enableK8sTokenAuth"];
  if (!cluster.token_auth) flag.Report("needs `mode: token`");
  if (!cluster.RayIsAtLeast(2, 55)) flag.Report("needs rayVersion 2.55.0 or later");
  if (!options["secretName"].Text().empty())
    options["secretName"].Forbid("conflicts with enableK8sTokenAuth; keep one of them");
}

void CheckMutualTls(const Field& spec) {
  constexpr std::string_view kWhy = "is set by the operator, since tlsOptions is enabled";
  std::vector<Field> containers = {spec["autoscalerOptions"]};
  for (const Field& group : GroupsOf(spec)) {
    containers.push_back(group["template"]["spec"]["containers"][0]);
    ForbidName(group["template"]["spec"]["volumes"], kTlsVolume, kWhy);
  }
  for (const Field& container : containers) {
    ForbidVariables(container, "RAY_USE_TLS RAY_TLS_SERVER_CERT RAY_TLS_SERVER_KEY RAY_TLS_CA_CERT",
                    kWhy);
    ForbidMount(container, kTlsVolume, kTlsFolder, kWhy);
  }
}

void CheckNetworkPolicy(const Field& policy, const ClusterSpec& cluster) {
  std::vector<Field> parts = {policy["head"], policy["worker"]};
  for (const Field& group : policy["workerGroups"].Children()) {
    parts.push_back(group);
    if (const std::string name = group["groupName"].Text();
        std::ranges::count(cluster.workers, name, &GroupSpec::name) == 0)
      group["groupName"].Report("there is no worker group \"{}\"", name);
  }
  for (const std::string_view direction : {"Ingress", "Egress"}) {
    if (Restricts(policy, direction)) continue;
    for (const Field& part : parts) {
      if (const Field rules = part[Lower(direction) + "Rules"]; rules[0].exists())
        rules.Forbid(Format("has no effect, since the mode {} allows all {}", policy["mode"].Text(),
                            Lower(direction)));
    }
  }
}

void CheckRocksDb(const Field& spec) {
  const Field options = spec["gcsFaultToleranceOptions"];
  for (const std::string& name :
       Words("redisAddress redisUsername redisPassword externalStorageNamespace")) {
    if (options[name].json() != Json(""))
      options[name].Forbid("cannot be used with the backend rocksdb");
  }
  if (const Field storage = options["storage"]; !storage["claimName"].Text().empty()) {
    for (const char* name : {"size", "storageClassName", "accessModes"})
      storage[name].Forbid("conflicts with claimName, which names a claim that exists already");
  }
  constexpr std::string_view kWhy = "is set by the operator, since the backend is rocksdb";
  const Field head = spec["headGroupSpec"]["template"]["spec"];
  ForbidVariables(head["containers"][0], "RAY_gcs_storage RAY_gcs_storage_path", kWhy);
  ForbidMount(head["containers"][0], kGcsVolume, kGcsFolder, kWhy);
  ForbidName(head["volumes"], kGcsVolume, kWhy);
}

// Returns the variables that the collector needs for its storage backend.
std::string_view VariablesOfBackend(const std::string& backend, JsonView env) {
  if (backend == "gcs") return "GCS_BUCKET";
  if (backend == "s3") return "S3_REGION";
  if (backend == "aliyunoss") return "OSS_BUCKET OSS_ENDPOINT OSS_REGION";
  if (backend != "azureblob") return "";
  constexpr std::string_view kConnection = "AZURE_STORAGE_CONNECTION_STRING";
  const std::string mode = Lower(env.Find("name", "AZURE_STORAGE_AUTH_MODE")["value"].Text());
  const bool uses_url = mode == "workload_identity" || mode == "default" ||
                        (mode != "connection_string" && !env.Find("name", kConnection).exists());
  return uses_url ? "AZURE_STORAGE_ACCOUNT_URL" : kConnection;
}

void CheckCollector(const Field& spec) {
  const Field options = spec["historyServerOptions"]["collectorOptions"];
  if (options["image"].Text().empty()) options["image"].Under("MissingField").Report("is required");
  ForbidVariables(options,
                  "POD_IP RAY_CLUSTER_NAME RAY_CLUSTER_NAMESPACE RAY_ROLE EVENTS_PORT FQ_RAY_IP "
                  "OWNER_KIND OWNER_NAME",
                  "is set by the operator");
  const Field env = options["env"];
  const std::string backend = Lower(env.Find("name", "STORAGE_BACKEND")["value"].Text());
  if (backend.empty()) env.Under("MissingField").Report("must give STORAGE_BACKEND a value");
  for (const std::string& name : Words(VariablesOfBackend(backend, env))) {
    if (!env.Find("name", name).exists())
      env.Under("MissingField").Report("must have {}, since STORAGE_BACKEND is {}", name, backend);
  }
  for (const Field& group : GroupsOf(spec))
    ForbidName(group["template"]["spec"]["containers"], kCollectorContainer,
               "is the name of the container that historyServerOptions adds");
}

}  // namespace

void CheckExtensionRules(const Field& spec, const Field& metadata) {
  const ClusterSpec cluster = ClusterSpec::Read(spec, metadata["annotations"]);
  CheckAuth(spec["authOptions"], cluster);
  if (cluster.mutual_tls) CheckMutualTls(spec);
  if (cluster.network_policy) CheckNetworkPolicy(spec["networkPolicy"], cluster);
  if (cluster.history_collector) CheckCollector(spec);
  if (cluster.rocksdb) {
    CheckRocksDb(spec);
  } else {
    spec["gcsFaultToleranceOptions"]["storage"].Forbid("needs `backend: rocksdb`");
  }
  const Field tier = metadata["labels"][label::kTopologyTier];
  if (metadata["labels"][label::kTopologyMode].exists() && !ParseInt(tier.Text("0")))
    tier.Report("must be a whole number");
}

}  // namespace heliostat
