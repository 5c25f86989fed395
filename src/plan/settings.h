#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "base/json/json.h"

namespace heliostat {

// What a backend can do. The defaults describe Kubernetes.
struct Capabilities {
  bool Allows(std::string_view gate) const { return std::ranges::count(disabled_gates, gate) == 0; }

  bool images = true;      // Otherwise one environment stands in for every image.
  bool scheduling = true;  // Covers nodes, node selectors, and volumes that need a driver.
  bool batch_jobs = true;  // The submitter and the Redis cleanup run as Jobs.
  bool autoscaler = true;
  bool proxies_on_workers = true;  // Each pod has its own address, and so its own port for Serve.
  bool external_network = true;    // Ingress, and a Redis that outlives the head.
  bool shipping = false;           // Local paths will be shipped before the job is created.
  bool routes = false;             // OpenShift's Routes are made in place of Ingresses.
  Strings disabled_gates;          // The feature gates that are set to false.
  Strings claims;                  // The PVCs that can be mounted even without `scheduling`.
  std::string volume_folder;       // Holds the other persistent volumes, without `scheduling`.
  std::optional<int64_t> max_pods;
  // Set where pods have no memory limits of their own, and share this much.
  std::optional<int64_t> shared_memory_bytes;
};

// The operator's choices, with KubeRay's defaults.
struct Settings {
  Capabilities can;
  std::string cluster_domain = "cluster.local";
  std::string batch_scheduler;      // A name in BatchSchedulers(), or empty for none.
  bool default_token_auth = false;  // Each new cluster gets a token, unless its manifest decides.
  // NetworkPolicies let the operator's pods in, and let Ray's pods out to this port of theirs.
  std::string operator_namespace = "heliostat";
  int history_port = 8084;

  std::string submitter_image;     // Empty for the job's Ray image.
  Strings submitter_pull_secrets;  // For that image, in each job's namespace.
  bool parse_entrypoint_twice = false;
  bool restart_sidecar = false;  // The kubelet restarts a sidecar submitter that fails.
  bool inject_multi_host = true;

  bool inject_init_container = true;
  bool inject_probes = true;
  bool login_shell = false;
  bool fixed_head_name = false;
  bool head_cluster_ip = false;
  JsonArray head_sidecars;
  JsonArray worker_sidecars;
  JsonArray default_env;
  StringMap default_pod_labels;
  StringMap default_pod_annotations;

  bool delete_unnamed_workers = false;  // Scales down even autoscaled groups.
  bool clean_redis = true;
  bool upgrade_services = true;  // Otherwise a RayService with no strategy has the strategy None.
  bool delete_finished_jobs = false;
  Seconds status_check_timeout = 300s;
  // Whether that timeout also fails a job whose head still runs, as it does under KubeRay.
  bool timeout_fails_live_head = false;
  Seconds submitter_grace = 300s;

  // Is set if anyone receives notifications: how long a job must be stuck, or a service down,
  // first.
  std::optional<Duration> notification_delay;
};

}  // namespace heliostat
