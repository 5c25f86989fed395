#include "plan/pods/pod_builder.h"

#include "api/cluster/start_command.h"
#include "api/core/name_rules.h"
#include "api/labels.h"
#include "base/format.h"
#include "plan/cluster/auth.h"
#include "plan/cluster/autoscaler.h"
#include "plan/cluster/tls.h"
#include "plan/cluster/upgrade.h"
#include "plan/pods/admission.h"
#include "plan/pods/breakpoint_hook.h"
#include "plan/pods/collector.h"
#include "plan/pods/container.h"
#include "plan/pods/fast_start.h"
#include "plan/pods/ray_defaults.h"
#include "plan/pods/resources.h"
#include "plan/pods/serve.h"

namespace heliostat {
namespace {

std::string_view NodeType(const GroupSpec& group) { return group.is_head ? "head" : "worker"; }

Json PodFromTemplate(const Cluster& cluster, const GroupSpec& group) {
  const JsonView metadata = group.fields["template"]["metadata"];
  StringMap labels = cluster.settings.default_pod_labels;
  Overlay(labels, cluster.ChildLabels());
  Overlay(labels, ToStringMap({{label::kIsRayNode, "yes"},
                               {label::kIdentifier, Identifier(cluster.name, NodeType(group))}}));
  Overlay(labels, metadata["labels"].TextFields());
  Overlay(labels, group.fields["labels"].TextFields());
  Overlay(labels, ToStringMap({{label::kCluster, cluster.name},
                               {label::kNodeType, NodeType(group)},
                               {label::kGroup, group.name}}));
  StringMap annotations = cluster.settings.default_pod_annotations;
  Overlay(annotations, metadata["annotations"].TextFields());

  Json pod = cluster.NewChild(Kind::kPod, "", labels);
  const std::string owner = group.is_head ? cluster.name : cluster.name + "-" + group.name;
  // In a pod's name, no '-' may follow a '.'.
  const size_t length = owner.find_last_not_of('.', 49) + 1;
  const std::string stem = Format("{}-{}", Lower(owner.substr(0, length)), NodeType(group));
  if (group.is_head && cluster.settings.fixed_head_name) {
    At(pod, {"metadata", "name"}) = stem;
  } else {
    At(pod, {"metadata", "generateName"}) = stem + "-";
  }
  if (!annotations.empty()) At(pod, {"metadata", "annotations"}) = ToJson(annotations);
  CopyFields(At(pod, {"metadata"}), metadata, "finalizers");
  At(pod, {"spec"}) = group.pod_spec().json();
  return pod;
}

void SetCommand(const Cluster& cluster, const GroupSpec& group, const std::string& ray_start,
                Json& container) {
  if (KeepsOwnCommand(group.fields, cluster.object.metadata()["annotations"])) return;
  const std::string own = Join(CommandLineOf(group.ray_container()), " ");
  SetShellCommand(container,
                  Format("{}ulimit -n ${{RAY_START_ULIMIT_OPEN_FILES:-65536}}; {}",
                         own.empty() ? "" : own + " && ", ray_start),
                  cluster.settings.login_shell);
}

void AddHeadAddress(const Cluster& cluster, Json& container) {
  AddVariable(container, Variable("FQ_RAY_IP", cluster.HeadHost()));
  AddVariable(container, Variable("RAY_IP", cluster.HeadServiceName()));
}

void AddRayVariables(const Cluster& cluster, const GroupSpec& group, const std::string& ray_start,
                     Json& container) {
  for (const Json& variable : cluster.settings.default_env) AddDefaultVariable(container, variable);
  if (!group.is_head) AddHeadAddress(cluster, container);
  AddVariable(container, VariableFromLabel("RAY_CLUSTER_NAME", label::kCluster));
  AddVariable(container, VariableFromField("RAY_CLUSTER_NAMESPACE", "metadata.namespace"));
  AddVariable(container, VariableFromField("RAY_CLOUD_INSTANCE_ID", "metadata.name"));
  AddVariable(container, VariableFromLabel("RAY_NODE_TYPE_NAME", label::kGroup));
  AddVariable(container, Variable(kStartCommandVariable, ray_start));
  const std::string host = group.is_head ? "127.0.0.1" : cluster.HeadHost();
  AddDefaultVariable(container, Variable("RAY_PORT", cluster.GcsPort()));
  AddDefaultVariable(container, Variable("RAY_ADDRESS", Format("{}:{}", host, cluster.GcsPort())));
  AddDefaultVariable(container, Variable("RAY_USAGE_STATS_KUBERAY_IN_USE", "1"));
  AddDefaultVariable(container, Variable("RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE", "1"));
  // With buffered output, `ray start` exits before it prints which subprocess died.
  AddDefaultVariable(container, Variable("PYTHONUNBUFFERED", "1"));
  if (group.is_head) {
    const std::string origin = cluster.object.Label(label::kOriginKind);
    AddVariable(container, Variable("RAY_USAGE_STATS_EXTRA_TAGS",
                                    Format("kuberay_version={};kuberay_crd={}", OperatorVersion(),
                                           origin.empty() ? "RayCluster" : origin)));
  }
  if (const std::string attempt = cluster.object.Annotation(annotation::kAttempt);
      !attempt.empty()) {
    AddDefaultVariable(container, Variable("HELIOSTAT_ATTEMPT", attempt));
  }
  AddRayDefaults(cluster, group, container);
  AddAuthVariables(cluster, container);
}

int64_t AgentPort(const StringMap& params) {
  return ParseInt(Lookup(params, "dashboard-agent-listen-port")).value_or(52365);
}

// The kubelet probes Ray's dashboard agent directly, every second from the start, so a pod is Ready
// as soon as Ray is. The thresholds tolerate as long an outage as KubeRay's do.
void AddProbes(const Cluster& cluster, const GroupSpec& group, const StringMap& params,
               Json& container) {
  // A local pod's Ray version is unknown, so its probe uses the path that every version serves.
  const bool has_joint_check =
      cluster.settings.can.images && cluster.spec.RayVersionOf(group) >= RayVersion{2, 53};
  const JsonObject request{{"path", has_joint_check ? "/api/healthz" : "/api/local_raylet_healthz"},
                           {"port", AgentPort(params)}};
  const auto add = [&](std::string_view probe, int delay, int period, int failures) {
    if (JsonView(container)[probe].exists()) return;
    At(container, {probe}) = JsonObject{{"httpGet", request},
                                        {"initialDelaySeconds", delay},
                                        {"periodSeconds", period},
                                        {"timeoutSeconds", 5},
                                        {"failureThreshold", failures}};
  };
  add("readinessProbe", 0, 1, 50);
  add("livenessProbe", 30, 5, 120);
}

void AddSharedMemory(const StringMap& params, Json& spec, Json& container) {
  if (params.contains("plasma-directory")) return;
  JsonObject options{{"medium", "Memory"}};
  if (const auto size = LimitOrRequest(container, "memory"))
    options["sizeLimit"] = size->Canonical();
  MountEmptyDir(spec, container, "shared-mem", "/dev/shm", std::move(options));
}

// The container polls in bash, since starting Python for each try is slower than the head's start.
Json BuildWaitGcsContainer(const Cluster& cluster, const GroupSpec& group) {
  // Copying the Ray container's resources adds nothing to the pod's total, and passes admission.
  Json waiter = JsonObject{{"name", "wait-gcs-ready"},
                           {"resources", ResourcesWithoutDevices(group.ray_container())}};
  CopyFields(waiter, group.ray_container(),
             "image imagePullPolicy securityContext env volumeMounts");
  SetShellCommand(
      waiter,
      Format("port={}; echo \"Waiting for the head at $FQ_RAY_IP:$port\"; "
             "until timeout 2 bash -c ': </dev/tcp/$0/$1' \"$FQ_RAY_IP\" \"$port\" 2>/dev/null; "
             "do sleep 0.1; done",
             cluster.GcsPort()),
      cluster.settings.login_shell);
  if (cluster.spec.token_auth) AddAuthVariables(cluster, waiter);
  return waiter;
}

// This policy copies a failed container's last log lines to the pod's status.
void DefaultTerminationMessagePolicy(Json& container) {
  Json& policy = At(container, {"terminationMessagePolicy"});
  if (policy.is_null()) policy = "FallbackToLogsOnError";
}

Json BuildPod(const Cluster& cluster, const GroupSpec& group) {
  const Settings& settings = cluster.settings;
  const StringMap params = RayStartParams(cluster, group);
  const std::string ray_start = RayStartCommand(group, params);
  Json pod = PodFromTemplate(cluster, group);
  Json& spec = At(pod, {"spec"});

  Json ray = group.ray_container().json();
  SetCommand(cluster, group, ray_start, ray);
  AddRayVariables(cluster, group, ray_start, ray);

  if (!JsonView(ray)["ports"].Find("name", "metrics").exists()) {
    Append(ray, "ports", JsonObject{{"name", "metrics"}, {"containerPort", 8080}});
  }
  if (ServesRayService(cluster)) PrepareForServe(cluster, group, AgentPort(params), pod, ray);
  if (settings.inject_probes) AddProbes(cluster, group, params, ray);
  AddSharedMemory(params, spec, ray);
  AddBreakpointHook(cluster, ray_start, pod, ray);
  AddFastStart(cluster, ray_start, pod, ray);
  FirstContainer(spec) = std::move(ray);

  AddFaultTolerance(cluster, group, spec);
  AddTokenVolume(cluster, spec);
  AddAutoscaler(cluster, group, spec);
  AddHistoryCollector(cluster, group, spec);
  for (const Json& sidecar : group.is_head ? settings.head_sidecars : settings.worker_sidecars) {
    Append(spec, "containers", sidecar);
  }
  for (Json& container : MakeArray(At(spec, {"containers"})))
    DefaultTerminationMessagePolicy(container);
  if (!group.is_head && settings.inject_init_container) {
    Append(spec, "initContainers", BuildWaitGcsContainer(cluster, group));
  }
  AddMutualTls(cluster, group, spec);
  if (JsonView(spec)["initContainers"].exists()) {
    for (Json& container : MakeArray(At(spec, {"initContainers"}))) {
      AddHeadAddress(cluster, container);
      DefaultTerminationMessagePolicy(container);
    }
  }
  return pod;
}

}  // namespace

Json BuildHeadPod(const Cluster& cluster) {
  Json pod = BuildPod(cluster, cluster.spec.head);
  JsonObject& annotations = MakeObject(At(pod, {"metadata", "annotations"}));
  annotations[annotation::kFaultTolerant] = cluster.spec.fault_tolerant ? "true" : "false";
  annotations[annotation::kSpecHash] = SpecHash(cluster);
  annotations[annotation::kOperatorVersion] = OperatorVersion();
  if (cluster.spec.uses_redis()) {
    annotations[annotation::kStorageNamespace] = StorageNamespace(cluster);
  }
  return pod;
}

Json BuildWorkerPod(const Cluster& cluster, const GroupSpec& group, const Slot& slot) {
  Json pod = BuildPod(cluster, group);
  JsonObject& labels = MakeObject(At(pod, {"metadata", "labels"}));
  labels[label::kReplicaIndex] = std::to_string(slot.replica);
  if (group.hosts > 1) {
    labels[label::kReplicaName] = slot.replica_name;
    labels[label::kHostIndex] = std::to_string(slot.host);
  }
  AddMultiHost(cluster, group, slot, At(pod, {"spec"}));
  return pod;
}

Slot FirstSlot(const Cluster& cluster, const GroupSpec& group, int64_t index,
               std::string_view seed) {
  const std::string suffix =
      NameSuffix(Format("{}/{}/{}/{}", cluster.name, group.name, index, seed));
  return {.replica = index, .replica_name = Format("{}-{}", group.name.substr(0, 57), suffix)};
}

std::vector<Json> BuildReplica(const Cluster& cluster, const GroupSpec& group, int64_t index,
                               std::string_view seed) {
  std::vector<Json> pods;
  for (Slot slot = FirstSlot(cluster, group, index, seed); slot.host < group.hosts; ++slot.host)
    pods.push_back(BuildWorkerPod(cluster, group, slot));
  return pods;
}

}  // namespace heliostat
