#include "plan/support.h"

#include <algorithm>

#include "api/cluster/spec.h"
#include "api/core/pod.h"
#include "api/cron/spec.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "api/service/serve_config.h"
#include "api/validation.h"
#include "plan/job/light_arguments.h"
#include "plan/job/submission.h"
#include "plan/scheduling/batch_scheduler.h"

namespace heliostat {
namespace {

constexpr int64_t kMaxHosts = 4096;

void RefuseGatedFields(const Field& spec, const Capabilities& can) {
  const ClusterSpec cluster = ClusterSpec::Read(spec, {});
  const auto check = [&](bool is_used, std::string_view field, std::string_view gate) {
    if (is_used && !can.Allows(gate))
      spec[field].Report("needs the feature gate {}, which the operator has turned off", gate);
  };
  check(cluster.mutual_tls, "tlsOptions", "RayClusterMTLS");
  check(cluster.network_policy, "networkPolicy", "RayClusterNetworkPolicy");
  check(cluster.history_collector, "historyServerOptions", "RayClusterHistoryServer");
  check(cluster.rocksdb, "gcsFaultToleranceOptions", "GCSFaultToleranceEmbeddedStorage");
}

void RefuseCluster(const Field& spec, const Capabilities& can, bool has_started = false) {
  if (!can.disabled_gates.empty()) RefuseGatedFields(spec, can);
  for (const Field& group : spec["workerGroupSpecs"].Children()) {
    if (group["numOfHosts"].Int().value_or(1) > kMaxHosts) {
      group["numOfHosts"].Report("is over the limit of {}", kMaxHosts);
    }
  }
  const int64_t pods = 1 + ClusterSpec::Read(spec, {}).DesiredWorkerPods();
  // Pods that the autoscaler asks for beyond the limit only wait, and do not invalidate the spec.
  const bool is_autoscaled = spec["enableInTreeAutoscaling"].IsTrue() && has_started;
  if (can.max_pods && pods > *can.max_pods && !is_autoscaled) {
    spec["workerGroupSpecs"].Report("the cluster would have {} pods, and the limit here is {}",
                                    pods, *can.max_pods);
  }
}

void RefuseJob(const Field& root, const Capabilities& can) {
  const Field spec = root["spec"];
  const JobSpec job = JobSpec::Read(spec);
  if (job.owns_cluster()) RefuseCluster(spec["rayClusterSpec"], can);
  if (WhoSubmits(Object(root.json()), {.can = can}) != Submitter::kEngine) return;
  const Json env = ParseRuntimeEnv(spec["runtimeEnvYAML"].Text()).value_or(JsonObject());
  Strings sources = JsonView(env)["py_modules"].TextItems();
  sources.push_back(JsonView(env)["working_dir"].Text());
  for (const std::string& source : sources) {
    if (source.empty() || source.contains("://") || can.shipping ||
        root["metadata"]["annotations"][annotation::kCode].exists())
      continue;
    spec["runtimeEnvYAML"].Report(
        "\"{}\" is a local path; create the job with `heliostat run` or `apply`, which ship it, or "
        "give a URI",
        source);
  }
  if (const Strings names = VariablesOnlyInSubmitter(Object(root.json())); !names.empty()) {
    spec["submitterPodTemplate"].Report(
        "the job uses {}, which only a submitter pod could read, but no submitter pod is used "
        "here; set the variable in the head's container instead, and refer to it as $NAME",
        Join(names, ", "));
  }
  if (const auto light = ReadLightArguments(spec); light && !*light)
    spec["submitterPodTemplate"]["spec"]["containers"][0]["args"].Check(light->error().message);
}

void RefuseService(const Field& root, const Capabilities& can) {
  RefuseCluster(root["spec"]["rayClusterConfig"], can);
  const Field text = root["spec"]["serveConfigV2"];
  // Ray's gRPC proxy listens on every interface, whatever the config says.
  if (root["metadata"]["annotations"][annotation::kIsolation].Text() == "none" &&
      HasGrpcProxy(ParseServeConfig(text.Text())))
    text.Report(
        "has grpc_options, whose port cannot be restricted to this machine with --isolation none");
}

// Groups field names by how the backend treats them.
class Notes {
 public:
  void Add(std::string_view outcome, std::string_view field) {
    const auto found = std::ranges::find(notes_, outcome, &Note::outcome);
    Strings& fields =
        (found == notes_.end() ? notes_.emplace_back(std::string(outcome)) : *found).fields;
    if (std::ranges::count(fields, field) == 0) fields.emplace_back(field);
  }

  void AddIfSet(std::string_view outcome, JsonView object, std::string_view names) {
    for (const std::string& name : Words(names)) {
      const Json& value = object[name].json();
      const bool is_empty = value == Json(JsonObject()) || value == Json(JsonArray());
      if (!value.is_null() && value != Json(false) && !is_empty) Add(outcome, name);
    }
  }

  Strings Sentences() const {
    Strings sentences;
    for (const Note& note : notes_) {
      sentences.push_back(Format("{}: {}", Join(note.fields, ", "), note.outcome));
    }
    return sentences;
  }

 private:
  struct Note {
    std::string outcome;
    Strings fields;
  };

  std::vector<Note> notes_;
};

constexpr std::string_view kIgnored = "ignored";

void NoteVolume(JsonView volume, const Capabilities& can, Notes& notes) {
  if (std::ranges::count(can.claims, volume["persistentVolumeClaim"]["claimName"].Text()) > 0)
    return;
  static const Strings kHonoured =
      Words("name configMap secret emptyDir hostPath downwardAPI projected");
  for (const auto& [source, settings] : volume.Fields()) {
    if (std::ranges::count(kHonoured, source) > 0) continue;
    notes.Add(OutlivesPod(source) ? Format("a folder in {} is used instead, and is never deleted",
                                           can.volume_folder)
                                  : "an empty folder is used instead",
              Format("{} volume {}", source, volume["name"].Text()));
  }
}

void NoteGroup(const GroupSpec& group, const Capabilities& can, Notes& notes) {
  for (const JsonView container : AllContainers(group.pod_spec())) {
    if (!can.images) {
      notes.AddIfSet("your Python environment is used instead", container, "image");
      notes.AddIfSet(kIgnored, container, "securityContext");
      const std::string name = container["name"].Text();
      if (!container["command"][0].exists() && !container["args"][0].exists() &&
          name != group.ray_container()["name"].Text()) {
        notes.Add("not run, since it has no `command`, and local mode does not use images",
                  "container " + name);
      }
      for (const char* probe : {"startupProbe", "readinessProbe", "livenessProbe"}) {
        notes.AddIfSet("the probe only checks that the port is open", container[probe], "grpc");
      }
    }
    if (can.shared_memory_bytes) {
      notes.AddIfSet("Ray counts them, but nothing is reserved or limited", container, "resources");
    }
  }
  if (can.shared_memory_bytes) {
    notes.AddIfSet("capped at a share of this machine's memory", group.fields["rayStartParams"],
                   "object-store-memory");
  }
  if (can.scheduling) return;
  notes.AddIfSet(kIgnored, group.pod_spec(),
                 "nodeSelector nodeName affinity tolerations topologySpreadConstraints "
                 "schedulerName schedulingGates priorityClassName runtimeClassName "
                 "resourceClaims serviceAccountName securityContext hostNetwork hostPID "
                 "shareProcessNamespace dnsConfig readinessGates activeDeadlineSeconds");
  for (const JsonView volume : group.pod_spec()["volumes"].Items()) NoteVolume(volume, can, notes);
}

void NoteCluster(JsonView spec, JsonView annotations, const Capabilities& can, Notes& notes) {
  const ClusterSpec cluster = ClusterSpec::Read(spec, annotations);
  for (const GroupSpec& group : cluster.Groups()) NoteGroup(group, can, notes);
  if (!can.autoscaler) {
    notes.AddIfSet("ignored, so groups stay at `replicas`", spec, "enableInTreeAutoscaling");
  }
  if (!can.external_network) {
    notes.AddIfSet(kIgnored, cluster.head.fields, "enableIngress");
    notes.AddIfSet(kIgnored, spec,
                   "gcsFaultToleranceOptions networkPolicy tlsOptions historyServerOptions");
    notes.AddIfSet(kIgnored, spec["authOptions"], "enableK8sTokenAuth");
    if (cluster.fault_tolerant) notes.AddIfSet(kIgnored, annotations, annotation::kFaultTolerant);
  }
}

void NoteService(JsonView service, const Capabilities& can, Notes& notes) {
  const JsonView spec = service["spec"];
  NoteCluster(spec["rayClusterConfig"], service["metadata"]["annotations"], can, notes);
  notes.AddIfSet("ignored, as under KubeRay", spec,
                 "serviceUnhealthySecondThreshold deploymentUnhealthySecondThreshold");
  if (!can.external_network) {
    notes.AddIfSet("ignored, since a local proxy splits the traffic",
                   spec["upgradeStrategy"]["clusterUpgradeOptions"], "gatewayClassName");
    notes.AddIfSet("a loopback address is used instead", spec["serveService"]["spec"], "type");
  }
  if (!can.proxies_on_workers) {
    constexpr std::string_view kHeadOnly = "ignored, since only the head has a Serve proxy";
    notes.AddIfSet(kHeadOnly, spec, "excludeHeadPodFromServeSvc");
    notes.AddIfSet(kHeadOnly, ParseServeConfig(spec["serveConfigV2"].Text()), "proxy_location");
  }
}

Problems RefusalsOfCronJob(JsonView cron_job, const Capabilities& can) {
  Problems problems = CheckRules(Kind::kRayCronJob, cron_job);
  if (!problems.empty()) return problems;
  Json job = JobFromTemplate(Object(cron_job.json()));
  At(job, {"metadata", "name"}) = "any";
  problems = Refusals(Kind::kRayJob, job, can);
  for (Problem& problem : problems) {
    if (problem.path.front() == "spec")
      problem.path.insert(problem.path.begin() + 1, "jobTemplate");
  }
  return problems;
}

}  // namespace

Problems Refusals(Kind kind, JsonView object, const Capabilities& can) {
  if (kind == Kind::kRayCronJob) return RefusalsOfCronJob(object, can);
  const Problems problems = RefusalsToStart(kind, object, can);
  return problems.empty() && kind == Kind::kRayJob ? RefusalsToSubmit(object, can) : problems;
}

Problems RefusalsToSubmit(JsonView job, const Capabilities& can) {
  Problems problems;
  const Field spec = Field(job, problems)["spec"];
  if (Trim(spec["entrypoint"].Text()).empty() && !ReadLightArguments(spec) &&
      WhoSubmits(Object(job.json()), {.can = can}) == Submitter::kEngine) {
    spec["entrypoint"].Report("is required, unless submissionMode is InteractiveMode");
  }
  return problems;
}

Problems RefusalsToStart(Kind kind, JsonView object, const Capabilities& can) {
  Problems problems = CheckRules(kind, object);
  if (!problems.empty()) return problems;
  const Field root(object, problems);
  if (kind == Kind::kRayCluster) RefuseCluster(root["spec"], can, root["status"]["state"].exists());
  if (kind == Kind::kRayJob) RefuseJob(root, can);
  if (kind == Kind::kRayService) RefuseService(root, can);
  return problems;
}

Strings Approximations(Kind kind, JsonView object, const Capabilities& can) {
  Notes notes;
  const JsonView annotations = object["metadata"]["annotations"];
  if (kind == Kind::kRayCluster) NoteCluster(object["spec"], annotations, can, notes);
  if (kind == Kind::kRayService) NoteService(object, can, notes);
  if (HasJobSpec(kind)) {
    const JobSpec job = JobSpec::Read(WorkloadSpec(kind, object));
    if (job.owns_cluster()) {
      NoteCluster(job.fields["rayClusterSpec"], annotations, can, notes);
    } else {
      notes.AddIfSet("ignored, since the job does not own its cluster", job.fields,
                     "shutdownAfterJobFinishes deletionStrategy rayClusterSpec");
    }
    if (!can.batch_jobs && annotations[annotation::kEntrypointParsing].Text() == "kuberay") {
      notes.Add("ignored, since there is no submitter pod", annotation::kEntrypointParsing);
    }
    if (!can.images) {
      notes.AddIfSet("ignored, since `run --keep` keeps a cluster ready here", annotations,
                     annotation::kStandbyClusters);
    }
    if (!can.batch_jobs && !ReadLightArguments(job.fields)) {
      notes.AddIfSet("there is no submitter pod, so only the template's variables are used",
                     job.fields, "submitterPodTemplate");
      notes.AddIfSet("ignored, since there is no submitter pod", job.fields, "submitterConfig");
    }
  }
  if (!can.scheduling) {
    notes.AddIfSet(kIgnored, object["metadata"]["labels"], label::kGangScheduling);
    for (const BatchScheduler& scheduler : BatchSchedulers())
      notes.AddIfSet(kIgnored, object["metadata"]["labels"], scheduler.queue_label);
  }
  return notes.Sentences();
}

}  // namespace heliostat
