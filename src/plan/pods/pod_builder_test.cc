#include "plan/pods/pod_builder.h"

#include <gmock/gmock.h>

#include "plan/cluster/autoscaler.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

constexpr std::string_view kPlainStart = "annotations: {heliostat/fast-start: 'false'}";

Object HeadPod(const Sketch& sketch = {}, const Settings& settings = {}) {
  return Object(BuildHeadPod(Cluster(SampleCluster(sketch), settings)));
}

Object WorkerPod(const Sketch& sketch = {}, const Settings& settings = {}) {
  const Cluster cluster(SampleCluster(sketch), settings);
  return Object(BuildWorkerPod(cluster, cluster.spec.workers[0], {}));
}

JsonView Ray(const Object& pod) { return pod["spec"]["containers"][0]; }

// Maps each variable to its value or source. As in a pod, the last of a repeated name wins.
Json Env(JsonView container) {
  Json env;
  for (const JsonView variable : container["env"].Items()) {
    const JsonView source = variable["valueFrom"];
    const JsonView secret = source["secretKeyRef"];
    At(env, {variable["name"].Text()}) =
        secret.exists() ? Format("{}/{}", secret["name"].Text(), secret["key"].Text())
                        : source["fieldRef"]["fieldPath"].Text(variable["value"].Text());
  }
  return env;
}

// The head's flags, without those that every head gets.
std::string Flags(const Sketch& sketch, const Settings& settings = {}) {
  const Cluster cluster(SampleCluster(sketch), settings);
  StringMap params = RayStartParams(cluster, cluster.spec.head);
  for (const std::string& usual :
       Words("block dashboard-agent-listen-port dashboard-host metrics-export-port")) {
    params.erase(usual);
  }
  const Strings words = Words(RayStartCommand(cluster.spec.head, params));
  return Join(std::span(words).subspan(3), " ");
}

TEST(RayStart, IsKubeRaysCommandToTheByte) {
  EXPECT_TRUE(Has(Ray(HeadPod()), "command: [/bin/bash, -c, --]"));
  EXPECT_EQ(Ray(HeadPod({.metadata = kPlainStart}))["args"][0].Text(),
            "ulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536}; ray start --head  --block  "
            "--dashboard-agent-listen-port=52365  --dashboard-host=0.0.0.0  "
            "--metrics-export-port=8080 ");
  EXPECT_EQ(
      Ray(WorkerPod({.metadata = kPlainStart, .head = "rayStartParams: {port: '7000'}"}))["args"][0]
          .Text(),
      "ulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536}; ray start  "
      "--address=c-head-svc.ns.svc.cluster.local:7000  --block  "
      "--dashboard-agent-listen-port=52365  --metrics-export-port=8080 ");
}

TEST(RayStart, FlagsFollowFromTheSpec) {
  constexpr std::string_view kTpus = "resources: {limits: {google.com/tpu: 4}}";
  const std::pair<Sketch, std::string_view> cases[] = {
      {{.head = "rayStartParams: {a: 'True', b: 'FALSE', c: $X}"}, "--a --c=$X"},
      {{.head = "rayStartParams: {a: null, b: ''}"}, "--b="},
      {{.head = "rayStartParams: {include-dashboard: 'false', log-color: 'true'}"},
       "--include-dashboard=false --log-color=true"},
      {{.ray = "resources: {limits: {cpu: 1500m, memory: 1Ki}, requests: {cpu: 1}}"},
       "--memory=1024 --num-cpus=2"},
      {{.ray = "resources: {requests: {cpu: 100m, memory: 1Gi}}"}, "--num-cpus=1"},
      {{.head = "rayStartParams: {num-cpus: '0'}", .ray = "resources: {limits: {cpu: 4}}"},
       "--num-cpus=0"},
      {{.ray = "resources: {limits: {z.com/gpu: 3, nvidia.com/gpu: 2, amd.com/gpu: 0}}"},
       "--num-gpus=2"},
      {{.ray = "resources: {limits: {nvidia.com/mig-1g.5gb: 1}}"}, "--num-gpus=1"},
      {{.ray = kTpus}, R"(--resources='{"TPU":4}')"},
      {{.ray = "resources: {limits: {google.com/tpu: 4, aws.amazon.com/neuroncore: 2}}"},
       R"(--resources='{"neuron_cores":2}')"},
      {{.head = R"(rayStartParams: {resources: '"{\"a\": 1}"'})", .ray = kTpus},
       R"(--resources='{"a":1,"TPU":4}')"},
      {{.head = R"(rayStartParams: {resources: '''{"TPU":1}'''})", .ray = kTpus},
       R"(--resources='{"TPU":1}')"},
      {{.head = "resources: {CPU: 500m, gpu: '1', Memory: 1Ki, disk: '0.5'}",
        .ray = "resources: {limits: {cpu: 8}}"},
       R"(--memory=1024 --num-cpus=1 --num-gpus=1 --resources='{"disk":0.5}')"},
      {{.head = "labels: {zone: b, arch: arm}"}, "--labels=arch=arm,zone=b"},
      {{.spec = "enableInTreeAutoscaling: true"}, "--no-monitor"},
      {{.spec = "gcsFaultToleranceOptions: {redisUsername: {value: u}, redisPassword: {value: p}}"},
       R"(--redis-password="$REDIS_PASSWORD" --redis-username="$REDIS_USERNAME")"},
  };
  for (const auto& [sketch, flags] : cases) EXPECT_EQ(Flags(sketch), flags);
}

TEST(RayStart, NodesOnOneMachineShareItsMemory) {
  const Settings laptop{.can = Laptop()};
  EXPECT_EQ(Flags({}, laptop), "--memory=700000000 --object-store-memory=300000000");
  EXPECT_EQ(Flags({.head = "rayStartParams: {object-store-memory: '9000000000'}"}, laptop),
            "--memory=700000000 --object-store-memory=300000000");
}

TEST(RayStart, ComesAfterTheUsersCommand) {
  EXPECT_THAT(Ray(HeadPod({.ray = "command: [pip, install], args: [x]"}))["args"][0].Text(),
              testing::StartsWith("pip install x && ulimit -n "));
}

TEST(RayStart, IsLeftToAUserWhoTakesCharge) {
  EXPECT_TRUE(Has(Ray(HeadPod({.ray = "args: [ray start --head]"})),
                  "command: null, args: [ray start --head]"));
  for (Sketch sketch : {
           Sketch{.metadata = "annotations: {ray.io/overwrite-container-cmd: 'true'}"},
           Sketch{
               .head =
                   "template: {metadata: {annotations: {ray.io/overwrite-container-cmd: 'true'}}}"},
       }) {
    sketch.ray = "command: [mine]";
    EXPECT_TRUE(Has(Ray(HeadPod(sketch)), "command: [mine], args: null"));
  }
}

TEST(PodBuilder, NamesAndLabelsAreKubeRays) {
  EXPECT_TRUE(Has(HeadPod({.metadata = "labels: {team: a}"}).metadata(), R"(
    generateName: c-head-, namespace: ns,
    ownerReferences: [{kind: RayCluster, name: c, uid: c-uid, controller: true}],
    annotations: {ray.io/ft-enabled: 'false'},
    labels: {ray.io/cluster: c, ray.io/node-type: head, ray.io/group: headgroup, team: null,
             ray.io/is-ray-node: 'yes', ray.io/identifier: c-head, app.kubernetes.io/name: kuberay,
             app.kubernetes.io/created-by: kuberay-operator})"));
  EXPECT_TRUE(Has(WorkerPod({.group = "groupName: GPU"}).metadata(), R"(
    generateName: c-gpu-worker-,
    labels: {ray.io/node-type: worker, ray.io/group: GPU, ray.io/identifier: c-worker,
             ray.io/worker-group-replica-index: '0', ray.io/worker-group-replica-name: null})"));
  EXPECT_EQ(HeadPod({}, {.fixed_head_name = true}).name(), "c-head");
}

TEST(PodBuilder, LongNamesAreCutAsKubeRayCutsThem) {
  const std::string rest(48, 'x');
  const std::string name = "abcd5" + rest;
  EXPECT_EQ(HeadPod({.metadata = "name: " + name}).metadata()["generateName"].Text(),
            name.substr(0, 50) + "-head-");
  EXPECT_EQ(NameTail(name, 49), "r" + rest);
  EXPECT_EQ(Identifier(name, "redis-cleanup"), "5" + rest + "-redis-cleanup");
  EXPECT_EQ(Identifier("abcd-" + rest, "redis-cleanup"), "r" + rest + "-redis-cleanup");
}

TEST(PodBuilder, UsersMayOverrideAllLabelsButThree) {
  const Object pod = WorkerPod({.group = R"(labels: {zone: group}, template: {metadata: {labels: {
    zone: template, app.kubernetes.io/name: mine,
    ray.io/cluster: x, ray.io/group: x, ray.io/node-type: x}}})"});
  EXPECT_TRUE(Has(pod.metadata()["labels"], R"(zone: group, app.kubernetes.io/name: mine,
    ray.io/cluster: c, ray.io/group: g, ray.io/node-type: worker)"));
}

TEST(PodBuilder, UnknownFieldsPassThrough) {
  EXPECT_TRUE(Has(WorkerPod({.pod = "future: {a: [1.5]}", .ray = "novel: true"})["spec"],
                  "future: {a: [1.5]}, containers: [{name: ray, image: ray-image, novel: true}]"));
}

TEST(PodBuilder, RayGetsTheVariablesThatItReads) {
  EXPECT_TRUE(Has(Env(Ray(HeadPod())), R"(
    RAY_CLUSTER_NAME: "metadata.labels['ray.io/cluster']",
    RAY_CLUSTER_NAMESPACE: metadata.namespace,
    RAY_NODE_TYPE_NAME: "metadata.labels['ray.io/group']", RAY_CLOUD_INSTANCE_ID: metadata.name,
    RAY_ADDRESS: '127.0.0.1:6379', RAY_PORT: '6379', RAY_USAGE_STATS_KUBERAY_IN_USE: '1',
    FQ_RAY_IP: null, RAY_AUTH_MODE: null)"));
  EXPECT_TRUE(Has(Env(Ray(WorkerPod())), R"(FQ_RAY_IP: c-head-svc.ns.svc.cluster.local,
    RAY_IP: c-head-svc, RAY_ADDRESS: 'c-head-svc.ns.svc.cluster.local:6379')"));
}

TEST(PodBuilder, TheUsersVariablesBeatDefaults) {
  Settings settings;
  settings.default_env = {Yaml("name: A, value: ours"), Yaml("name: B, value: ours")};
  const Object pod =
      HeadPod({.ray = "env: [{name: A, value: mine}, {name: RAY_ADDRESS, value: mine}]"}, settings);
  EXPECT_TRUE(Has(Env(Ray(pod)), "A: mine, B: ours, RAY_ADDRESS: mine"));
}

TEST(PodBuilder, RayContainerIsCompleted) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{}, R"(readinessProbe: {httpGet: {path: /api/healthz, port: 52365}, initialDelaySeconds: 0},
              livenessProbe: {httpGet: {path: /api/healthz}, periodSeconds: 5,
                failureThreshold: 120},
              ports: [{name: metrics, containerPort: 8080}],
              terminationMessagePolicy: FallbackToLogsOnError)"},
      {{.spec = "rayVersion: null"},
       "readinessProbe: {httpGet: {path: /api/local_raylet_healthz}}"},
      {{.head = "rayStartParams: {dashboard-agent-listen-port: '9'}"},
       "readinessProbe: {httpGet: {port: 9}}"},
      {{.ray = "readinessProbe: {tcpSocket: {port: 1}}"}, "readinessProbe: {httpGet: null}"},
      {{.ray = "ports: [{name: metrics, containerPort: 9}]"}, "ports: [{containerPort: 9}]"},
  };
  for (const auto& [sketch, wanted] : cases) EXPECT_TRUE(Has(Ray(HeadPod(sketch)), wanted));
}

TEST(PodBuilder, SharedMemoryIsSizedUnlessTheUserSeesToIt) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{}, R"(volumes: [{name: shared-mem, emptyDir: {medium: Memory, sizeLimit: null}}],
              containers: [{volumeMounts: [{name: shared-mem, mountPath: /dev/shm}]}])"},
      {{.ray = "resources: {limits: {memory: 2Gi}, requests: {memory: 1Gi}}"},
       "volumes: [{emptyDir: {sizeLimit: 2Gi}}]"},
      {{.ray = "resources: {requests: {memory: 1Gi}}"}, "volumes: [{emptyDir: {sizeLimit: 1Gi}}]"},
      {{.ray = "volumeMounts: [{name: mine, mountPath: /dev/shm}]"}, "volumes: null"},
      {{.head = "rayStartParams: {plasma-directory: /tmp}"}, "volumes: null"},
  };
  for (auto [sketch, wanted] : cases) {
    sketch.metadata = kPlainStart;
    EXPECT_TRUE(Has(HeadPod(sketch)["spec"], wanted));
  }
}

TEST(PodBuilder, WorkersWaitForTheHeadAfterTheUsersInitContainers) {
  const Object pod = WorkerPod({.head = "rayStartParams: {port: '7000'}",
                                .pod = "initContainers: [{name: mine}]",
                                .ray = "securityContext: {runAsUser: 7}"});
  EXPECT_TRUE(Has(pod["spec"], R"(initContainers: [
    {name: mine, env: [{name: FQ_RAY_IP}, {name: RAY_IP}]},
    {name: wait-gcs-ready, image: ray-image, securityContext: {runAsUser: 7},
     env: [{name: FQ_RAY_IP}, {name: RAY_IP}]}])"));
  EXPECT_THAT(pod["spec"]["initContainers"][1]["args"][0].Text(),
              testing::StartsWith("port=7000;"));
  EXPECT_TRUE(Has(HeadPod()["spec"], "initContainers: null"));
}

TEST(PodBuilder, TheOperatorsSwitchesApply) {
  const Settings settings{
      .inject_init_container = false, .inject_probes = false, .login_shell = true};
  EXPECT_TRUE(Has(WorkerPod({}, settings)["spec"], R"(initContainers: null,
    containers: [{command: [/bin/bash, -cl, --], readinessProbe: null, livenessProbe: null}])"));
}

TEST(PodBuilder, TheTokenReachesEveryContainerOfOurs) {
  const Sketch sketch{.spec = "authOptions: {mode: token}, enableInTreeAutoscaling: true"};
  const Object head = HeadPod(sketch);
  const Object worker = WorkerPod(sketch);
  for (const JsonView container : {Ray(head), head["spec"]["containers"][1], Ray(worker),
                                   worker["spec"]["initContainers"][0]}) {
    EXPECT_TRUE(Has(Env(container), "RAY_AUTH_MODE: token, RAY_AUTH_TOKEN: c/auth_token"));
  }
  EXPECT_TRUE(Has(Env(Ray(HeadPod({.spec = "authOptions: {mode: token, secretName: mine}"}))),
                  "RAY_AUTH_TOKEN: mine/auth_token"));
}

TEST(PodBuilder, TheAutoscalerRunsBesideTheHead) {
  const Object head = HeadPod({.metadata = kPlainStart, .spec = "enableInTreeAutoscaling: true"});
  EXPECT_TRUE(Has(head["spec"], R"(serviceAccountName: c, restartPolicy: null,
    volumes: [{name: shared-mem}, {name: ray-logs}],
    containers: [{volumeMounts: [{}, {name: ray-logs, mountPath: /tmp/ray}]},
                 {name: autoscaler, image: ray-image,
                   resources: {limits: {cpu: 500m, memory: 512Mi}},
                  volumeMounts: [{name: ray-logs, mountPath: /tmp/ray}]}])"));
  EXPECT_TRUE(Has(Env(head["spec"]["containers"][1]),
                  "KUBERAY_CRD_VER: v1, RAY_HEAD_POD_NAME: metadata.name"));
}

TEST(PodBuilder, AutoscalerOptionsApply) {
  const Sketch sketch{.spec = R"(enableInTreeAutoscaling: true,
                        autoscalerOptions: {version: v2, image: other,
                          env: [{name: A, value: b}]})",
                      .ray = "volumeMounts: [{name: mine, mountPath: /tmp/ray}]"};
  const Object head = HeadPod(sketch);
  EXPECT_TRUE(
      Has(head["spec"],
          "restartPolicy: Never, containers: [{}, {image: other, volumeMounts: [{name: mine}]}]"));
  EXPECT_TRUE(Has(Env(Ray(head)), "RAY_enable_autoscaler_v2: 'true'"));
  EXPECT_TRUE(Has(Env(head["spec"]["containers"][1]), "A: b, KUBERAY_CRD_VER: v1"));
  EXPECT_TRUE(Has(WorkerPod(sketch)["spec"], "restartPolicy: Never, containers: [{name: ray}]"));
}

TEST(PodBuilder, TheAutoscalersRightsGoToTheHeadsAccount) {
  const Settings settings;
  const std::vector<Action> rights = AutoscalerRbac(Cluster(
      SampleCluster({.spec = "enableInTreeAutoscaling: true", .pod = "serviceAccountName: mine"}),
      settings));
  ASSERT_EQ(rights.size(), 2);
  EXPECT_TRUE(Has(rights[0].body, R"(kind: Role, rules: [
    {resources: [pods], verbs: [get, list, watch, patch]},
    {resources: [pods/resize], verbs: [patch]},
    {apiGroups: [ray.io], resources: [rayclusters], verbs: [get, patch]}])"));
  EXPECT_TRUE(Has(rights[1].body, "subjects: [{name: mine, namespace: ns}], roleRef: {name: c}"));
}

TEST(PodBuilder, RedisIsSetUpInEitherForm) {
  const Sketch options{.spec = R"(gcsFaultToleranceOptions: {redisAddress: 'redis:6379',
    redisUsername: {value: u}, redisPassword: {valueFrom: {secretKeyRef: {name: s, key: k}}}})"};
  EXPECT_TRUE(Has(Env(Ray(HeadPod(options))), R"(RAY_REDIS_ADDRESS: 'redis:6379',
    REDIS_USERNAME: u, REDIS_PASSWORD: s/k, RAY_external_storage_namespace: c-uid)"));
  EXPECT_TRUE(Has(HeadPod(options).metadata()["annotations"],
                  "ray.io/ft-enabled: 'true', ray.io/external-storage-namespace: c-uid"));
  EXPECT_TRUE(Has(Env(Ray(WorkerPod(options))),
                  "RAY_gcs_rpc_server_reconnect_timeout_s: '600', REDIS_PASSWORD: null"));

  const Sketch annotated{
      .metadata =
          "annotations: {ray.io/ft-enabled: 'true', ray.io/external-storage-namespace: old}",
      .head = "rayStartParams: {redis-password: p}"};
  EXPECT_TRUE(
      Has(Env(Ray(HeadPod(annotated))), "RAY_external_storage_namespace: old, REDIS_PASSWORD: p"));
}

TEST(RayDefaults, FollowTheVersionOfTheImageOrElseOfTheSpec) {
  const std::pair<Sketch, std::string_view> cases[] = {
      {{.spec = "rayVersion: 2.54.0"}, "RAY_enable_open_telemetry: '0', RAY_AUTH_MODE: null"},
      {{.spec = "rayVersion: 2.55.0"}, "RAY_enable_open_telemetry: null, RAY_AUTH_MODE: null"},
      {{.spec = "rayVersion: 2.61.0"}, "RAY_enable_open_telemetry: null, RAY_AUTH_MODE: disabled"},
      {{.spec = "rayVersion: null"}, "RAY_enable_open_telemetry: '0', RAY_AUTH_MODE: disabled"},
      {{.spec = "rayVersion: 2.9.0", .ray = "image: 'rayproject/ray:2.61.0-py311'"},
       "RAY_enable_open_telemetry: null, RAY_AUTH_MODE: disabled"},
      {{.spec = "rayVersion: null",
        .ray = "env: [{name: RAY_AUTH_TOKEN, value: t}, {name: RAY_enable_open_telemetry, value: "
               "'1'}]"},
       "RAY_enable_open_telemetry: '1', RAY_AUTH_MODE: null"},
  };
  for (const auto& [sketch, variables] : cases) {
    EXPECT_TRUE(Has(Env(Ray(HeadPod(sketch))), variables)) << sketch.spec;
    EXPECT_TRUE(Has(Env(Ray(WorkerPod(sketch))), variables)) << sketch.spec;
  }
}

TEST(RayDefaults, DoNotBeatWhatEnvFromBrings) {
  const Object head =
      HeadPod({.spec = "rayVersion: 2.61.0", .ray = "envFrom: [{secretRef: {name: s}}]"});
  EXPECT_TRUE(Has(Env(Ray(head)), "RAY_AUTH_MODE: null, RAY_JOB_STOP_WAIT_TIME_S: null"));
  EXPECT_THAT(
      Ray(head)["args"][0].Text(),
      testing::StartsWith(R"([ -n "$RAY_AUTH_MODE$RAY_AUTH_TOKEN$RAY_AUTH_TOKEN_PATH" ] || )"
                          "export RAY_AUTH_MODE=disabled; "));
}

TEST(RayDefaults, LeaveTheArgumentOfAScriptFileAlone) {
  const Object head = HeadPod(
      {.metadata = "annotations: {ray.io/overwrite-container-cmd: 'true'}",
       .ray = "envFrom: [{secretRef: {name: s}}], command: [bash, script.sh], args: [head]"});
  EXPECT_TRUE(Has(Ray(head), "command: [bash, script.sh], args: [head]"));
}

bool StartsFast(const Object& pod) {
  const bool has_volume = pod["spec"]["volumes"].Find("name", "heliostat-fast-start").exists();
  EXPECT_EQ(Ray(pod)["args"][0].Text().contains("; PATH=/heliostat-fast-start:$PATH ray start"),
            has_volume);
  EXPECT_EQ(pod.Annotation("heliostat/file.ray").starts_with("#!"), has_volume);
  return has_volume;
}

TEST(FastStart, IsOnForAGeneratedCommandUnlessAnAnnotationSaysOtherwise) {
  EXPECT_TRUE(StartsFast(HeadPod()));
  EXPECT_TRUE(StartsFast(WorkerPod({.ray = "command: [pip install x]"})));
  EXPECT_FALSE(StartsFast(HeadPod({.ray = "command: [sh, -c], args: ['true; ray start']"})));
  EXPECT_FALSE(StartsFast(HeadPod({.metadata = kPlainStart})));

  const Settings off{.default_pod_annotations = {{"heliostat/fast-start", "false"}}};
  EXPECT_FALSE(StartsFast(HeadPod({}, off)));
  EXPECT_TRUE(
      StartsFast(HeadPod({.metadata = "annotations: {heliostat/fast-start: 'true'}"}, off)));
}

TEST(FastStart, IsLeftToALocalPodsOwnRayCommand) {
  const Settings local{.can = Laptop()};
  EXPECT_FALSE(StartsFast(HeadPod({}, local)));
  EXPECT_TRUE(Has(Env(Ray(HeadPod({}, local))), "HELIOSTAT_FAST_START: null"));
  EXPECT_TRUE(
      Has(Env(Ray(HeadPod({.metadata = kPlainStart}, local))), "HELIOSTAT_FAST_START: 'false'"));
}

TEST(BreakpointHook, IsAddedOnlyWhenAskedForAndAfterTheUsersOwnCommands) {
  constexpr std::string_view kAsks = "annotations: {heliostat/debugger: pdb}";
  const std::string exported =
      R"(export PYTHONPATH=/heliostat-debugger"${PYTHONPATH:+:$PYTHONPATH}"; )";
  const auto has_hook = [](const Object& pod) {
    return pod.Annotation("heliostat/breakpoint-hook").contains("sys.breakpointhook");
  };
  const Object worker = WorkerPod({.metadata = kAsks, .ray = "command: [export PYTHONPATH=/a]"});
  EXPECT_TRUE(has_hook(worker));
  EXPECT_THAT(Ray(worker)["args"][0].Text(), testing::HasSubstr("65536}; " + exported + "PATH="));
  const Object own = HeadPod({.metadata = kAsks, .ray = "command: [sh, -c], args: [ray start]"});
  EXPECT_EQ(Ray(own)["args"][0].Text(), exported + "ray start");

  EXPECT_FALSE(has_hook(HeadPod()));
  EXPECT_FALSE(has_hook(HeadPod({.metadata = "annotations: {heliostat/debugger: ray}"})));
  EXPECT_FALSE(has_hook(HeadPod({.metadata = kAsks, .ray = "command: [ray, start]"})));
  EXPECT_FALSE(
      has_hook(HeadPod({.metadata = kAsks, .ray = "command: [a.sh, -c], args: [ray start]"})));
}

TEST(RayDefaults, DisabledAuthReachesTheAutoscaler) {
  const Object head =
      HeadPod({.spec = "enableInTreeAutoscaling: true, authOptions: {mode: disabled}"});
  EXPECT_TRUE(Has(Env(head["spec"]["containers"][1]), "RAY_AUTH_MODE: disabled"));
}

TEST(RayDefaults, AStoppedDriverHasItsPodsGracePeriod) {
  EXPECT_TRUE(Has(Env(Ray(HeadPod())), "RAY_JOB_STOP_WAIT_TIME_S: '30'"));
  EXPECT_TRUE(Has(Env(Ray(WorkerPod({.pod = "terminationGracePeriodSeconds: 600"}))),
                  "RAY_JOB_STOP_WAIT_TIME_S: '600'"));
}

TEST(RayDefaults, TheProbeSuitsTheRayThatReallyRuns) {
  const auto path = [](const Object& pod) {
    return Ray(pod)["readinessProbe"]["httpGet"]["path"].Text();
  };
  const Sketch old_image{.spec = "rayVersion: 2.54.0", .ray = "image: 'rayproject/ray:2.9.3'"};
  EXPECT_EQ(path(HeadPod(old_image)), "/api/local_raylet_healthz");
  EXPECT_EQ(path(HeadPod({.spec = "rayVersion: 2.54.0"}, {.can = Laptop()})),
            "/api/local_raylet_healthz");
}

}  // namespace
}  // namespace heliostat
