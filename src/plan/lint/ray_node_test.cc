// Tests the rules that look at how Ray starts in each group.
#include <gmock/gmock.h>

#include "plan/lint/lint.h"
#include "plan/testing.h"

namespace heliostat {
namespace {

struct NodeCase {
  std::string head;           // A patch to the head group.
  std::string_view rule;      // That of the one warning, or empty if there is none.
  std::string_view expected;  // A part of the warning's field and message.
  std::string group;          // A patch to the worker group.
};

void ExpectOneWarning(const Problems& found, std::string_view rule, std::string_view expected) {
  ASSERT_EQ(found.size(), rule.empty() ? 0U : 1U) << Summarize(found);
  if (rule.empty()) return;
  EXPECT_EQ(found.front().rule, rule);
  EXPECT_THAT(found.front().ToString(), testing::HasSubstr(std::string(expected)));
}

void ExpectNodeWarnings(const std::vector<NodeCase>& cases) {
  for (const auto& [head, rule, expected, group] : cases) {
    SCOPED_TRACE(head + group);
    const Object job = SampleJob("", {.head = head, .group = group});
    ExpectOneWarning(Lint(Kind::kRayJob, job.view()), rule, expected);
  }
}

// Returns a patch to a group. `sidecar` and `pod` are optional.
std::string NodePatch(std::string_view params, std::string_view ray = "",
                      std::string_view sidecar = "", std::string_view pod = "") {
  return Format(
      "rayStartParams: {{{}}}, template: {{spec: {{containers: [{{name: ray, image: a, {}}}, {}], "
      "{}}}}}",
      params, ray, sidecar.empty() ? "" : Format("{{name: side, image: a, {}}}", sidecar), pod);
}

TEST(LintNodes, AmountsAreComparedWithTheContainer) {
  constexpr std::string_view kRule = "AboveContainerLimit";
  constexpr std::string_view kLimits =
      "resources: {limits: {cpu: 1, memory: 4G, nvidia.com/gpu: 2}}";
  constexpr std::string_view kStore = "object-store-memory: '3000000000'";
  ExpectNodeWarnings({
      {NodePatch("object-store-memory: '3000000000', num-cpus: '3', num-gpus: '2'", kLimits)},
      {NodePatch("object-store-memory: $SIZE, num-cpus: $(N), memory: '4000000000'", kLimits)},
      {NodePatch("num-cpus: '64', num-gpus: '8', memory: '9000000000000'")},
      {NodePatch("object-store-memory: '4_000_000_000'", kLimits), kRule, "of it, 1200000000"},
      {NodePatch("object-store-memory: '5000000000', plasma-directory: /disk", kLimits)},
      {NodePatch(kStore, "resources: {requests: {memory: 2G}}"), kRule, "the memory request"},
      {NodePatch(kStore, "resources: {requests: {memory: 2G}, limits: {memory: 4G}}")},
      {NodePatch(kStore, "volumeMounts: [{name: m, mountPath: /dev/shm}]", "",
                 "volumes: [{name: m, emptyDir: {medium: Memory, sizeLimit: 1Gi}}]"),
       kRule, "which its sizeLimit limits to 1Gi"},
      {NodePatch("memory: '4000000001'", kLimits), kRule, "killed above its limit of 4G"},
      {NodePatch("num-cpus: '4'", kLimits), kRule, "num-cpus: offers tasks 4 CPUs"},
      {NodePatch("num-gpus: '4'", kLimits), kRule, "4 GPUs, and the container gets 2"},
      {"resources: {CPU: '16'}, " + NodePatch("", kLimits), kRule, "resources.CPU: offers"},
      {NodePatch("memory: '4096'"), "MemoryTooSmall", "is in bytes"},
      {NodePatch("memory: '0'")},
  });
}

TEST(LintNodes, WhatTheShellKeepsOfAParamIsNamed) {
  constexpr std::string_view kRule = "UnquotedStartParam";
  ExpectNodeWarnings({
      {NodePatch("node-name: a&b"), kRule, "has an unquoted `&`"},
      {NodePatch("node-name: <name>"), kRule, "`<` or `>`"},
      {NodePatch("node-name: \"'a&b'\"")},
      {NodePatch(R"(node-name: "a\n", temp-dir: /t)"), kRule, "so --temp-dir and any flags"},
      {NodePatch(R"(node-name: a, temp-dir: "/t\n")")},
  });
}

TEST(LintNodes, PortsThatClash) {
  constexpr std::string_view kRule = "PortClash";
  ExpectNodeWarnings({
      {NodePatch("port: '10001'"), kRule,
       ".port: port 10001 is used for both the GCS and the client"},
      {NodePatch("port: '10001', ray-client-server-port: '9001'")},
      {NodePatch("dashboard-port: '8080'"), kRule, "dashboard-port: port 8080 is used for both"},
      {NodePatch("dashboard-port: '8080', metrics-export-port: $PORT")},
      {NodePatch("dashboard-port: '8080', metrics-export-port: 'false'")},
      {NodePatch("node-manager-port: '0', object-manager-port: '0'")},
      {NodePatch("object-manager-port: '12345'"), kRule, "workers' ports, 10002 to 19999"},
      {NodePatch("object-manager-port: '12345', max-worker-port: '12000'")},
      {NodePatch("object-manager-port: '12345', worker-port-list: '20000,20001'")},
      {NodePatch("min-worker-port: '10000'"), kRule, "min-worker-port: port 10001 is used for the"},
      {NodePatch("max-worker-port: '60000'"), kRule, "max-worker-port: port 52365"},
      {NodePatch("worker-port-list: '10000,10001'"), kRule, "also used for the client server"},
      {NodePatch("worker-port-list: '20000,20000'"), kRule, "also used for another worker"},
      {"", kRule, "[0].rayStartParams.metrics", NodePatch("metrics-export-port: '8265'")},
      {"", "", "", NodePatch("metrics-export-port: '6379'")},
      {NodePatch("", "", "ports: [{containerPort: 8080}]"), kRule, "set metrics-export-port"},
      {NodePatch("", "", "ports: [{containerPort: 8080, protocol: UDP}]")},
      {"", "", "", NodePatch("", "", "ports: [{containerPort: 8265}]")},
  });
  const Object service = SampleService("serveConfigV2: 'http_options: {port: 8080}'",
                                       {.ray = "ports: [{name: serve, containerPort: 8080}, "
                                               "{name: dashboard, containerPort: 8265}]"});
  ExpectOneWarning(Lint(Kind::kRayService, service.view()), kRule,
                   "serveConfigV2: port 8080 is used for both Serve's proxies and the metrics");
}

TEST(LintNodes, PortsThatAreNotThoseDeclared) {
  constexpr std::string_view kRule = "PortMismatch";
  const auto ports = [](std::string_view more) {
    return Format("ports: [{{name: dashboard, containerPort: 8265}}, {}]", more);
  };
  ExpectNodeWarnings({
      {NodePatch("dashboard-port: '8300'", ports("")), kRule, "ports[0].containerPort: the port"},
      {NodePatch("dashboard-port: $PORT", ports(""))},
      {NodePatch("dashboard-port: '8300'")},
      {NodePatch("", "ports: [{name: dashboard, containerPort: 80}]"), kRule, "takes port 8265"},
      {NodePatch("port: '6380'", ports("{name: gcs, containerPort: 6379}")), kRule, "for the GCS"},
      {NodePatch("", ports("{name: metrics, containerPort: 9090}"))},
      {NodePatch("metrics-export-port: '9000'", ports("{name: metrics, containerPort: 8080}")),
       kRule, "takes port 9000"},
      {NodePatch("dashboard-agent-listen-port: '0'"), kRule, "the operator's probes"},
      {NodePatch("port: '0'"), kRule, "workers cannot find"},
      {"serviceType: NodePort, " + NodePatch("", ports("")), kRule, "cannot reach the GCS"},
      {"serviceType: NodePort, " + NodePatch("", ports("{containerPort: 6379}"))},
  });
}

TEST(LintNodes, AJobNeedsADashboard) {
  constexpr std::string_view kRule = "DashboardUnreachable";
  const auto own = [](std::string_view flags) {
    return NodePatch("", Format("command: [bash, -c, 'ray start --head --block {}']", flags));
  };
  ExpectNodeWarnings({
      {NodePatch("include-dashboard: 'False'"), kRule, "turns off the dashboard"},
      {NodePatch("include-dashboard: $ON, dashboard-host: $MY_POD_IP")},
      {NodePatch("dashboard-host: localhost"), kRule, "set dashboard-host to 0.0.0.0"},
      {NodePatch("dashboard-host: 127.0.0.1", "", "ports: [{containerPort: 8265}]")},
      {NodePatch("dashboard-port: '0'"), kRule, "a random port"},
      {"headService: {spec: {ports: [{name: dashboard, port: 80, targetPort: 8265}]}}", kRule,
       "have no port 8265"},
      {own("--dashboard-host 0.0.0.0")},
      {own("$FLAGS")},
      {own(""), kRule, "command[2]: leaves the dashboard listening only within"},
      {own("--dashboard-host=0.0.0.0 --dashboard-port=9000"), kRule,
       "clients connect to port 8265"},
  });
  const Object cluster = SampleCluster({.head = "rayStartParams: {include-dashboard: 'false'}"});
  ExpectOneWarning(Lint(Kind::kRayCluster, cluster.view()), "", "");
  ExpectOneWarning(LintSelectedCluster(cluster.view()), kRule, "turns off the dashboard");
}

// tests/local/test_check_start.py runs such commands in bash.
TEST(LintNodes, CommandsThatAreJoined) {
  constexpr std::string_view kMangled = "MangledCommand";
  constexpr std::string_view kNever = "RayNeverStarts";
  const auto ray = [](std::string_view fields) { return NodePatch("", fields); };
  ExpectNodeWarnings({
      {ray("command: [echo 123], args: ['456']")},
      {ray("command: [/bin/bash, -lc, --], args: ['ulimit -n 9; a']"), kMangled, "args[0]: "},
      {ray("command: [sh, -c, \"'mkdir a'\"]")},
      {ray("command: [sh, -c, ./prepare.sh]")},
      {ray("command: [python3, -c, import a]"), kMangled, "Python's `-c`"},
      {ray("command: [pip, install, numpy>=2]"), kMangled, R"(write "'numpy>=2'")"},
      {ray(R"(command: [a, '--with={"b": 1}'])"), kMangled, "the quotes of this JSON"},
      {ray("args: [echo, a, '>file', 2>&1]")},
      {ray(R"(args: ["a\nb\n"])"), kNever, "start the YAML block with `|-`"},
      {ray("args: ['a;']"), kNever, "ends in `;`"},
      {ray("args: ['a &']"), kNever, "in parentheses"},
      {ray("args: ['(a &)']")},
      {ray("args: ['a # b']"), kNever, "ends in a comment"},
      {ray("args: [echo, it's]"), kNever, "has a ' that is never closed"},
      {ray("command: [sleep, infinity]"), kNever, "only after `sleep infinity`"},
      {ray("args: ['a && tail -f /dev/null']"), kNever, "only after `tail -f /dev/null`"},
      {ray("args: ['sleep 5; sleep infinity & a']")},
      {ray("args: ['[ -e hold ] && sleep infinity']")},
      {ray("args: ['a || exit 1']")},
  });
}

TEST(LintNodes, CommandsThatAreKept) {
  constexpr std::string_view kRule = "RayNeverStarts";
  const auto worker = [](std::string_view rule, std::string_view expected, std::string_view line) {
    return NodeCase{"", rule, expected, NodePatch("", Format("command: [{}]", line))};
  };
  ExpectNodeWarnings({
      worker("", "", "bash, -c, 'ray start --address=$RAY_ADDRESS --block'"),
      worker("", "", "bash, -c, 'ray start --address=a; sleep infinity'"),
      worker("", "", "ray, start, --address=$(RAY_ADDRESS), --block"),
      worker("", "", "bash, -c, './start.sh # ray start'"),
      worker(kRule, "no --block", "bash, -c, \"ray start --address=a\\n\""),
      worker(kRule, "without --address", "ray, start, --block"),
      worker(kRule, "command[0]: needs a shell", "ray start --address=a --block"),
      worker(kRule, "command[2]: needs a shell", "ray, start, --address=$RAY_ADDRESS, --block"),
      worker(kRule, "is all that the shell's `-c` gets", "sh, -c, ray, start, --block"),
      worker(kRule, "because it mentions `ray start`", "sh, -c, 'echo before ray start'"),
      {NodePatch("", "command: [ray, start, --block, --dashboard-host=0.0.0.0]"), kRule, "--head"},
  });

  const std::tuple<std::string_view, std::string_view, std::string_view> overwritten[] = {
      {"", "command: [bash, -c, 'a; $KUBERAY_GEN_RAY_START_CMD']", ""},
      {"resources: {a: '1'}", "command: [bash, -c, 'eval \"$KUBERAY_GEN_RAY_START_CMD\"']", ""},
      {"resources: {a: '1'}", "command: [bash, -c, $KUBERAY_GEN_RAY_START_CMD]", "write eval"},
      {"", "command: [bash, -c, 'pip install a']", "never starts Ray"},
      {"", "image: rayproject/ray:2.54.0", "nothing starts Ray"},
      {"", "image: mine", ""},
  };
  for (const auto& [group, ray, expected] : overwritten) {
    SCOPED_TRACE(ray);
    const std::string patch = Format(
        "template: {{metadata: {{annotations: {{ray.io/overwrite-container-cmd: 'true'}}}}, spec: "
        "{{containers: [{{{}{}}}]}}}}, {}",
        ray.starts_with("image") ? "" : "image: a, ", ray, group);
    ExpectOneWarning(Lint(Kind::kRayCluster, SampleCluster({.group = patch}).view()),
                     expected.empty() ? "" : kRule, expected);
  }
}

TEST(LintNodes, APodThatIsNotMadeYetOnlyDrawsAWarning) {
  const std::string invalid = NodePatch("", "", "", "dnsPolicy: None");
  ExpectNodeWarnings({
      {"", "InvalidPod", "needs a server", "replicas: 0, " + invalid},
      {NodePatch("", "", "", "serviceAccountName: $ACCOUNT"), "InvalidPod", "is a placeholder"},
  });
  const Object job = SampleJob(
      "submissionMode: K8sJobMode, submitterPodTemplate: {spec: {containers: [{command: [a]}]}}");
  ExpectOneWarning(Lint(Kind::kRayJob, job.view()), "NoImage", "submitterPodTemplate");
}

TEST(LintNodes, OnlyTheHeadTakesASystemConfig) {
  constexpr std::string_view kConfig = R"(system-config: "'{\"a\": 1}'")";
  ExpectNodeWarnings(
      {{NodePatch(kConfig)}, {"", "HeadOnlyFlag", "system-config", NodePatch(kConfig)}});
}

}  // namespace
}  // namespace heliostat
