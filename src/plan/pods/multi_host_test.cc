#include "plan/pods/multi_host.h"

#include <set>

#include "api/core/name_rules.h"
#include "api/labels.h"
#include "base/json/text.h"
#include "plan/cluster/services.h"
#include "plan/pods/pod_builder.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

constexpr std::string_view kV5 = "tpu-v5-lite-podslice";
constexpr std::string_view kV7x = "tpu7x";
constexpr std::string_view kMultislice = "{name: MEGASCALE_NUM_SLICES, value: '3'}";

struct Slice {
  std::string_view accelerator = kV5;
  int hosts = 2;
  int tpu_containers = 1;  // One container without TPUs follows them.
  std::string_view env;    // The `env` of each TPU container.
  std::string_view pod;
  std::string_view metadata;
};

Object ClusterWith(const Slice& slice) {
  std::string containers;
  for (int index = 0; index < slice.tpu_containers; ++index) {
    containers += Format("{{name: t{}, env: [{}], resources: {{limits: {{google.com/tpu: 2}}}}}}, ",
                         index, slice.env);
  }
  return SampleCluster(
      {.metadata = slice.metadata,
       .group = Format("numOfHosts: {}, template: {{spec: {{containers: [{}{{name: logger}}], "
                       "nodeSelector: {{cloud.google.com/gke-tpu-accelerator: {}, {}: 2x2}}}}}}",
                       slice.hosts, containers, slice.accelerator, kTpuTopologySelector),
       .pod = slice.pod});
}

// Returns the pod spec of the last host of replica 2.
Json PodSpecOf(const Object& object, const Settings& settings = {}) {
  const Cluster cluster(object, settings);
  const GroupSpec& group = cluster.spec.workers.front();
  const Json pod = BuildWorkerPod(
      cluster, group, {.replica = 2, .host = group.hosts - 1, .replica_name = "g-abcde"});
  return JsonView(pod)["spec"].json();
}

// Every value that the container has under `name`, so that a duplicate shows.
std::string ValueOf(JsonView pod_spec, std::string_view name, int container = 0) {
  Strings values;
  for (const JsonView variable : pod_spec["containers"][container]["env"].Items()) {
    if (variable["name"].Text() != name) continue;
    values.push_back(variable["value"].Text(variable["valueFrom"]["fieldRef"]["fieldPath"].Text()));
  }
  return values.empty() ? "unset" : Join(values, " and ");
}

// Returns the names of the container's variables that contain `part`.
std::string NamesIn(JsonView container, std::string_view part) {
  Strings names;
  for (const JsonView variable : container["env"].Items()) {
    if (variable["name"].Text().contains(part)) names.push_back(variable["name"].Text());
  }
  return Join(names, " ");
}

struct VariableCase {
  Slice slice;
  std::string_view name;
  std::string_view value;
  int container = 0;
};

void ExpectVariables(std::initializer_list<VariableCase> cases) {
  for (const auto& [slice, name, value, container] : cases) {
    EXPECT_EQ(ValueOf(PodSpecOf(ClusterWith(slice)), name, container), value)
        << Format("{} in container {}, with {} hosts of {} and [{}]", name, container, slice.hosts,
                  slice.accelerator, slice.env);
  }
}

TEST(MultiHost, ASliceGetsTheWebhooksVariables) {
  ExpectVariables({
      {{}, "TPU_WORKER_ID", "1"},
      {{}, "TPU_NAME", "g-2"},
      {{}, "TPU_WORKER_HOSTNAMES", "g-2-0.c-headless,g-2-1.c-headless"},
      {{}, "TPU_DEVICE_PLUGIN_HOST_IP", "status.hostIP"},
      {{}, "TPU_DEVICE_PLUGIN_ADDR", "$(TPU_DEVICE_PLUGIN_HOST_IP):2112"},
      {{}, "TPU_PROCESS_ADDRESSES", "unset"},
      {{}, "TPU_PROCESS_PORT", "unset"},
      {{}, "MEGASCALE_SLICE_ID", "unset"},
      {{}, "TPU_NAME", "unset", 1},
      {{.tpu_containers = 2}, "TPU_WORKER_ID", "1", 1},
  });
}

TEST(MultiHost, ASingleHostGetsNoPeers) {
  ExpectVariables({
      {{.hosts = 1}, "TPU_WORKER_ID", "0"},
      {{.hosts = 1}, "TPU_NAME", "g-2"},
      {{.hosts = 1}, "TPU_DEVICE_PLUGIN_HOST_IP", "status.hostIP"},
      {{.hosts = 1}, "TPU_WORKER_HOSTNAMES", "unset"},
      {{.hosts = 1}, "HELIOSTAT_HOSTS", "unset"},
      {{.accelerator = kV7x, .hosts = 1}, "TPU_PROCESS_ADDRESSES", "unset"},
  });
  const Object cluster = ClusterWith({.hosts = 1});
  EXPECT_TRUE(Has(PodSpecOf(cluster), "hostname: null, subdomain: null, affinity: null"));
  EXPECT_FALSE(BuildHeadlessService(Cluster(cluster, {})));
}

TEST(MultiHost, V7xCountsEachTpuContainerAsAProcess) {
  const Slice two{.accelerator = kV7x, .tpu_containers = 2};
  ExpectVariables({
      {{.accelerator = kV7x}, "TPU_WORKER_ID", "1"},
      {{.accelerator = kV7x},
       "TPU_PROCESS_ADDRESSES",
       "g-2-0.c-headless:8471,g-2-1.c-headless:8471"},
      {two, "TPU_WORKER_ID", "2"},
      {two, "TPU_WORKER_ID", "3", 1},
      {two, "TPU_PROCESS_PORT", "8471"},
      {two, "TPU_PROCESS_PORT", "8472", 1},
      {two, "TPU_PROCESS_ADDRESSES",
       "g-2-0.c-headless:8471,g-2-0.c-headless:8472,g-2-1.c-headless:8471,g-2-1.c-headless:8472",
       1},
      {two, "TPU_WORKER_HOSTNAMES", "g-2-0.c-headless,g-2-1.c-headless", 1},
      {two, "TPU_WORKER_ID", "unset", 2},
  });
}

TEST(MultiHost, SeveralSlicesMeetAtTheFirstHostOfTheFirst) {
  const Slice v7x{.accelerator = kV7x, .tpu_containers = 2, .env = kMultislice};
  ExpectVariables({
      {{.env = kMultislice}, "MEGASCALE_SLICE_ID", "2"},
      {{.env = kMultislice}, "MEGASCALE_COORDINATOR_ADDRESS", "g-0-0.c-headless"},
      {{.tpu_containers = 2, .env = kMultislice}, "MEGASCALE_PORT", "8081", 1},
      {v7x, "MEGASCALE_COORDINATOR_ADDRESS", "g-0-0.c-headless:8081", 1},
      {v7x, "MEGASCALE_PORT", "8081"},
      {v7x, "MEGASCALE_PORT", "8082", 1},
      {{.env = "{name: MEGASCALE_NUM_SLICES, value: ''}"}, "MEGASCALE_SLICE_ID", "unset"},
  });
}

TEST(MultiHost, TheCoordinatorOfSingleHostSlicesHasAName) {
  const Object cluster = ClusterWith({.hosts = 1, .env = kMultislice});
  EXPECT_TRUE(Has(PodSpecOf(cluster), "hostname: g-2-0, subdomain: c-headless, affinity: null"));
  EXPECT_TRUE(BuildHeadlessService(Cluster(cluster, {})));
}

TEST(MultiHost, TheUsersValuesStayUnlessEmptyOrLeftFromOneHost) {
  constexpr std::string_view kPeers = "g-2-0.c-headless,g-2-1.c-headless";
  ExpectVariables({
      {{.env = "{name: TPU_NAME, value: mine}"}, "TPU_NAME", "mine"},
      {{.env = "{name: TPU_NAME, valueFrom: {fieldRef: {fieldPath: a}}}"}, "TPU_NAME", "a"},
      {{.env = "{name: TPU_NAME, value: ''}, {name: TPU_NAME}"}, "TPU_NAME", "g-2"},
      {{.env = "{name: TPU_WORKER_ID, value: '7'}"}, "TPU_WORKER_ID", "7"},
      {{.env = "{name: TPU_WORKER_ID, value: '0'}"}, "TPU_WORKER_ID", "1"},
      {{.env = "{name: TPU_WORKER_HOSTNAMES, value: localhost}"}, "TPU_WORKER_HOSTNAMES", kPeers},
      {{.env = "{name: TPU_WORKER_HOSTNAMES, value: 'localhost,b'}"},
       "TPU_WORKER_HOSTNAMES",
       "localhost,b"},
      {{.hosts = 1, .env = "{name: TPU_WORKER_HOSTNAMES, value: localhost}"},
       "TPU_WORKER_HOSTNAMES",
       "localhost"},
      {{.accelerator = kV7x, .env = "{name: TPU_PROCESS_ADDRESSES, value: 'localhost:1'}"},
       "TPU_PROCESS_ADDRESSES",
       "g-2-0.c-headless:8471,g-2-1.c-headless:8471"},
      {{.env = "{name: TPU_DEVICE_PLUGIN_HOST_IP}"}, "TPU_DEVICE_PLUGIN_HOST_IP", "status.hostIP"},
      {{.env = "{name: HELIOSTAT_HOSTS, value: mine}"}, "HELIOSTAT_HOSTS", "mine"},
  });
}

// The kubelet expands only references to earlier variables.
TEST(MultiHost, AVariableComesBeforeThoseThatReferToIt) {
  const Json spec = PodSpecOf(ClusterWith(
      {.env = "{name: TPU_DEVICE_PLUGIN_ADDR}, {name: RANK, value: $(HELIOSTAT_HOST_RANK)}"}));
  const JsonView container = JsonView(spec)["containers"][0];
  EXPECT_EQ(NamesIn(container, "RANK"), "HELIOSTAT_HOST_RANK RANK");
  EXPECT_EQ(NamesIn(container, "PLUGIN"), "TPU_DEVICE_PLUGIN_HOST_IP TPU_DEVICE_PLUGIN_ADDR");
}

TEST(MultiHost, AReplicaTakesANodePoolAndKeepsTheUsersAffinity) {
  const Json spec = PodSpecOf(ClusterWith({.pod = R"(hostname: mine, subdomain: mine, affinity: {
    nodeAffinity: {a: b},
    podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]},
    podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}})"}));
  EXPECT_TRUE(Has(spec, R"(hostname: g-2-1, subdomain: c-headless, affinity: {
    nodeAffinity: {a: b},
    podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
      {topologyKey: zone},
      {topologyKey: cloud.google.com/gke-nodepool, labelSelector: {matchExpressions: [
        {key: ray.io/worker-group-replica-name, operator: In, values: [g-abcde]},
        {key: ray.io/cluster, operator: In, values: [c]}]}}]},
    podAntiAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}],
      requiredDuringSchedulingIgnoredDuringExecution: [
        {topologyKey: cloud.google.com/gke-nodepool, namespaceSelector: null,
         labelSelector: {matchExpressions: [
           {key: ray.io/worker-group-replica-name, operator: NotIn, values: [g-abcde]},
           {key: ray.io/worker-group-replica-name, operator: Exists, values: null},
           {key: ray.io/cluster, operator: In, values: [c]}]}},
        {topologyKey: cloud.google.com/gke-nodepool,
         namespaceSelector: {matchExpressions: [
           {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}]},
         labelSelector: {matchExpressions: [
           {key: ray.io/cluster, operator: NotIn, values: [c]},
           {key: ray.io/worker-group-replica-name, operator: Exists}]}}]}})"));
}

TEST(MultiHost, GpuAndCpuGroupsGetNamesAndRanksAlone) {
  for (const std::string_view ray : {"", "resources: {limits: {nvidia.com/gpu: 8}}"}) {
    const Json spec = PodSpecOf(SampleCluster({.group = "numOfHosts: 3", .ray = ray}));
    EXPECT_TRUE(Has(spec, R"(hostname: g-2-2, subdomain: c-headless, affinity: null)"));
    EXPECT_EQ(ValueOf(spec, "HELIOSTAT_REPLICA"), "2");
    EXPECT_EQ(ValueOf(spec, "HELIOSTAT_HOST_RANK"), "2");
    EXPECT_EQ(ValueOf(spec, "HELIOSTAT_NUM_HOSTS"), "3");
    EXPECT_EQ(ValueOf(spec, "HELIOSTAT_HOSTS"),
              "g-2-0.c-headless,g-2-1.c-headless,g-2-2.c-headless");
    EXPECT_EQ(NamesIn(JsonView(spec)["containers"][0], "TPU"), "");
  }
}

TEST(MultiHost, TheAnnotationAndThenTheFlagTurnItOff) {
  const std::tuple<std::string_view, bool, bool> cases[] = {{"null", true, true},
                                                            {"null", false, false},
                                                            {"'false'", true, false},
                                                            {"'true'", false, true}};
  for (const auto& [annotation, flag, injects] : cases) {
    const Object cluster = ClusterWith(
        {.metadata = Format("annotations: {{heliostat/inject-multi-host: {}}}", annotation)});
    const Settings settings{.inject_multi_host = flag};
    const std::string spec = WriteJson(PodSpecOf(cluster, settings));
    for (const std::string& trace : Words("hostname subdomain affinity TPU_NAME HELIOSTAT_HOSTS"))
      EXPECT_EQ(spec.contains(trace), injects) << trace << " " << annotation << " " << flag;
    EXPECT_TRUE(BuildHeadlessService(Cluster(cluster, settings))) << "the webhook needs it";
  }
}

// Imitates cluster DNS: a headless Service named after the pod's subdomain must select the pod.
bool IsPublishedBy(JsonView service, JsonView pod) {
  const auto matches = [&](const auto& wanted) {
    return pod["metadata"]["labels"][wanted.first].Text() == wanted.second.Text();
  };
  const std::string name = service["metadata"]["name"].Text();
  return name == pod["spec"]["subdomain"].Text() && !CheckServiceName(name, 63) &&
         Has(service, "kind: Service, spec: {clusterIP: None, publishNotReadyAddresses: true}") &&
         std::ranges::all_of(service["spec"]["selector"].Fields(), matches);
}

void ExpectPeersToResolve(const std::string& cluster, const std::string& group) {
  SCOPED_TRACE(cluster + " " + group);
  const JsonArray objects =
      Rendered(Kind::kRayCluster, SampleCluster({.metadata = "name: " + cluster,
                                                 .group = "numOfHosts: 11, groupName: " + group}));
  Strings published;
  for (const JsonView pod : objects) {
    const std::string hostname = pod["spec"]["hostname"].Text();
    if (hostname.empty()) continue;
    EXPECT_EQ(CheckDnsLabel(hostname), std::nullopt);
    EXPECT_EQ(CheckDnsName(pod["metadata"]["generateName"].Text() + "x"), std::nullopt);
    EXPECT_EQ(CheckLabelValue(pod["metadata"]["labels"][label::kReplicaName].Text()), std::nullopt);
    if (std::ranges::any_of(objects, [&](JsonView other) { return IsPublishedBy(other, pod); }))
      published.push_back(hostname + "." + pod["spec"]["subdomain"].Text());
  }
  EXPECT_EQ(std::set(published.begin(), published.end()).size(), 11U);
  EXPECT_EQ(ValueOf(JsonView(objects.back())["spec"], "HELIOSTAT_HOSTS"), Join(published, ","));
  const auto has_label = [](JsonView object) {
    return object["metadata"]["labels"][label::kHeadlessService].exists();
  };
  EXPECT_EQ(std::ranges::count_if(objects, has_label), 1);
}

TEST(MultiHost, NamesResolveAtEveryLegalLength) {
  // Truncation may fall on a letter, a digit, a dash or a dot.
  for (size_t length = 1; length <= 53; ++length)
    ExpectPeersToResolve(std::string("ab-1c-2d").append(53, 'e').substr(0, length - 1) + "z", "g");
  for (size_t length = 1; length <= 63; ++length)
    ExpectPeersToResolve("c", std::string(length, 'g'));
  for (size_t length = 1; length <= 61; ++length)
    ExpectPeersToResolve("c", std::string(length, 'G') + ".h");
}

TEST(MultiHost, GroupsWhoseNamesAreCutOrMendedStayApart) {
  const std::string stem(62, 'g');
  std::set<std::string> hosts;
  std::set<std::string> replicas;
  const Strings groups = {stem + "a", stem + "b", "a-b", "a.b", "A-b"};
  for (const std::string& group : groups) {
    const JsonArray objects =
        Rendered(Kind::kRayCluster, SampleCluster({.group = "numOfHosts: 2, groupName: " + group}));
    const JsonView pod = objects.back();
    hosts.insert(pod["spec"]["hostname"].Text());
    replicas.insert(pod["metadata"]["labels"][label::kReplicaName].Text());
  }
  EXPECT_EQ(hosts.size(), groups.size());
  EXPECT_EQ(replicas.size(), groups.size());
}

}  // namespace
}  // namespace heliostat
