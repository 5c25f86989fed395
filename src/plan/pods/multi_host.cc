#include "plan/pods/multi_host.h"

#include <algorithm>
#include <functional>

#include "api/core/name_rules.h"
#include "api/labels.h"
#include "base/format.h"
#include "plan/pods/container.h"
#include "plan/pods/resources.h"

namespace heliostat {
namespace {

constexpr std::string_view kAcceleratorSelector = "cloud.google.com/gke-tpu-accelerator";
constexpr int64_t kFirstProcessPort = 8471;
constexpr int64_t kFirstMegascalePort = 8081;

bool HasTpus(JsonView container) { return RequestOrLimit(container, kTpuResource).has_value(); }

bool IsSet(JsonView variable) {
  return variable["valueFrom"].exists() || !variable["value"].Text().empty();
}

bool IsMultislice(JsonView container) {
  return HasTpus(container) && IsSet(container["env"].Find("name", "MEGASCALE_NUM_SLICES"));
}

void RemoveVariables(Json& container, std::string_view name,
                     const std::function<bool(JsonView)>& is_unwanted) {
  JsonArray& env = MakeArray(At(container, {"env"}));
  const auto removed = std::ranges::remove_if(env, [&](JsonView variable) {
    return variable["name"].Text() == name && is_unwanted(variable);
  });
  env.erase(removed.begin(), removed.end());
}

// Sets a variable that is absent or empty.
void SetIfEmpty(Json& container, Json variable) {
  RemoveVariables(container, JsonView(variable)["name"].Text(), std::not_fn(IsSet));
  AddDefaultVariable(container, std::move(variable));
}

void SetIfEmpty(Json& container, std::string_view name, std::string_view value) {
  SetIfEmpty(container, Variable(name, value));
}

// Removes values that are left in a template that was written for a single host.
void RemoveSingleHostValues(int64_t index, bool several_hosts, Json& container) {
  RemoveVariables(container, "TPU_WORKER_ID", [&](JsonView variable) {
    return variable["value"].Text() == std::to_string(index);
  });
  if (!several_hosts) return;
  RemoveVariables(container, "TPU_WORKER_HOSTNAMES",
                  [](JsonView variable) { return variable["value"].Text() == "localhost"; });
  RemoveVariables(container, "TPU_PROCESS_ADDRESSES",
                  [](JsonView variable) { return variable["value"].Text().contains("localhost"); });
}

Json Requirement(std::string_view key, std::string_view relation, const std::string& value = "") {
  JsonObject requirement{{"key", key}, {"operator", relation}};
  if (!value.empty()) requirement["values"] = ToJson(Strings{value});
  return requirement;
}

Json NodePoolTerm(const std::vector<Json>& requirements) {
  Json term = JsonObject{{"topologyKey", "cloud.google.com/gke-nodepool"}};
  for (const Json& requirement : requirements)
    Append(At(term, {"labelSelector"}), "matchExpressions", requirement);
  return term;
}

class MultiHostInjector {
 public:
  MultiHostInjector(const Cluster& cluster, const GroupSpec& group, const Slot& slot)
      : cluster_(cluster),
        group_(group),
        slot_(slot),
        is_v7x_(group.pod_spec()["nodeSelector"][kAcceleratorSelector].Text().starts_with("tpu7x")),
        tpu_containers_(std::ranges::count_if(group.pod_spec()["containers"].Items(), HasTpus)) {
    for (int64_t host = 0; host < group.hosts; ++host)
      peers_.push_back(NameOfHost(slot.replica, host) + "." + subdomain_);
  }

  void AddTo(Json& spec) const {
    if (NeedsHostNames(group_)) {
      At(spec, {"hostname"}) = NameOfHost(slot_.replica, slot_.host);
      At(spec, {"subdomain"}) = subdomain_;
    }
    const JsonView selectors = group_.pod_spec()["nodeSelector"];
    if (group_.hosts > 1 && selectors[kTpuTopologySelector].exists() &&
        selectors[kAcceleratorSelector].exists()) {
      KeepToOneNodePool(spec);
    }
    int64_t tpu_container = 0;
    for (Json& container : MakeArray(At(spec, {"containers"}))) {
      if (group_.hosts > 1) AddRankVariables(container);
      if (HasTpus(container)) AddTpuVariables(tpu_container++, container);
    }
  }

 private:
  // If the group's name is not valid in a host name, it is sanitised and gets a hash suffix.
  std::string NameOfHost(int64_t replica, int64_t host) const {
    const std::string place = Format("-{}-{}", replica, host);
    if (!CheckDnsLabel(group_.name + place)) return group_.name + place;
    std::string stem = Lower(group_.name.substr(0, 57 - place.size()));
    std::ranges::replace(stem, '.', '-');
    return Format("{}-{}{}", stem, NameSuffix(group_.name), place);
  }

  // On GKE a TPU slice is a node pool. Each replica must have one pool to itself.
  void KeepToOneNodePool(Json& spec) const {
    constexpr std::string_view kRequired = "requiredDuringSchedulingIgnoredDuringExecution";
    const Json in_cluster = Requirement(label::kCluster, "In", cluster_.name);
    const Json in_a_replica = Requirement(label::kReplicaName, "Exists");
    Append(At(spec, {"affinity", "podAffinity"}), kRequired,
           NodePoolTerm({Requirement(label::kReplicaName, "In", slot_.replica_name), in_cluster}));
    Json& anti_affinity = At(spec, {"affinity", "podAntiAffinity"});
    Append(anti_affinity, kRequired,
           NodePoolTerm({Requirement(label::kReplicaName, "NotIn", slot_.replica_name),
                         in_a_replica, in_cluster}));
    Json other_clusters =
        NodePoolTerm({Requirement(label::kCluster, "NotIn", cluster_.name), in_a_replica});
    Append(At(other_clusters, {"namespaceSelector"}), "matchExpressions",
           Requirement("kubernetes.io/metadata.name", "NotIn", "kube-system"));
    Append(anti_affinity, kRequired, std::move(other_clusters));
  }

  // These variables go first so that the user's can refer to them: `RANK: $(HELIOSTAT_HOST_RANK)`.
  void AddRankVariables(Json& container) const {
    JsonArray& env = MakeArray(At(container, {"env"}));
    const auto prepend = [&](std::string_view name, const std::string& value) {
      RemoveVariables(container, name, std::not_fn(IsSet));
      if (!HasVariable(container, name)) env.insert(env.begin(), Variable(name, value));
    };
    prepend("HELIOSTAT_HOSTS", Join(peers_, ","));
    prepend("HELIOSTAT_NUM_HOSTS", std::to_string(group_.hosts));
    prepend("HELIOSTAT_HOST_RANK", std::to_string(slot_.host));
    prepend("HELIOSTAT_REPLICA", std::to_string(slot_.replica));
  }

  // `index` is the container's position among the pod's containers that have TPUs.
  void AddTpuVariables(int64_t index, Json& container) const {
    RemoveSingleHostValues(index, group_.hosts > 1, container);
    SetIfEmpty(container, "TPU_WORKER_ID",
               std::to_string(is_v7x_ ? (slot_.host * tpu_containers_) + index : slot_.host));
    SetIfEmpty(container, "TPU_NAME", Format("{}-{}", group_.name, slot_.replica));
    if (group_.hosts > 1) SetIfEmpty(container, "TPU_WORKER_HOSTNAMES", Join(peers_, ","));
    if (group_.hosts > 1 && is_v7x_) {
      SetIfEmpty(container, "TPU_PROCESS_ADDRESSES", ProcessAddresses());
      SetIfEmpty(container, "TPU_PROCESS_PORT", std::to_string(kFirstProcessPort + index));
    }
    SetIfEmpty(container, VariableFromField("TPU_DEVICE_PLUGIN_HOST_IP", "status.hostIP"));
    SetIfEmpty(container, "TPU_DEVICE_PLUGIN_ADDR", "$(TPU_DEVICE_PLUGIN_HOST_IP):2112");

    if (!IsMultislice(container)) return;
    SetIfEmpty(container, "MEGASCALE_SLICE_ID", std::to_string(slot_.replica));
    SetIfEmpty(container, "MEGASCALE_COORDINATOR_ADDRESS",
               Format("{}.{}{}", NameOfHost(0, 0), subdomain_,
                      is_v7x_ ? Format(":{}", kFirstMegascalePort) : ""));
    SetIfEmpty(container, "MEGASCALE_PORT",
               std::to_string(kFirstMegascalePort + (is_v7x_ ? index : 0)));
  }

  std::string ProcessAddresses() const {
    Strings addresses;
    for (const std::string& peer : peers_) {
      for (int64_t index = 0; index < tpu_containers_; ++index)
        addresses.push_back(Format("{}:{}", peer, kFirstProcessPort + index));
    }
    return Join(addresses, ",");
  }

  const Cluster& cluster_;
  const GroupSpec& group_;
  const Slot& slot_;
  bool is_v7x_;
  int64_t tpu_containers_;
  std::string subdomain_ = HostSubdomain(cluster_);
  Strings peers_;
};

}  // namespace

bool InjectsMultiHost(const Cluster& cluster) {
  const std::string choice = cluster.object.Annotation(annotation::kInjectMultiHost);
  return choice.empty() ? cluster.settings.inject_multi_host : choice == "true";
}

// Multislice groups need host names even with one host per slice, to reach the coordinator.
bool NeedsHostNames(const GroupSpec& group) {
  return group.hosts > 1 ||
         std::ranges::any_of(group.pod_spec()["containers"].Items(), IsMultislice);
}

// GKE's TPU webhook truncates the name in this way, and would overwrite any other subdomain.
std::string HostSubdomain(const Cluster& cluster) {
  return NameTail(cluster.HeadlessServiceName(), 50);
}

int64_t TpuChipsPerPod(const GroupSpec& group) {
  Quantity chips;
  for (const JsonView container : group.pod_spec()["containers"].Items()) {
    chips += RequestOrLimit(container, kTpuResource).value_or(Quantity());
  }
  return chips.RoundUp();
}

void AddMultiHost(const Cluster& cluster, const GroupSpec& group, const Slot& slot,
                  Json& pod_spec) {
  if (InjectsMultiHost(cluster)) MultiHostInjector(cluster, group, slot).AddTo(pod_spec);
}

}  // namespace heliostat
