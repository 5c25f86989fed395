// Compares the ports that Ray takes with each other, and with those that the manifest declares.
#include <algorithm>
#include <set>

#include "api/cluster/start_command.h"
#include "api/service/serve_config.h"
#include "plan/cluster/services.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

struct PortFlag {
  std::string_view flag;
  std::string_view user;
  int64_t fallback = 0;  // At 0, Ray picks a free port.
  // Only a head listens there. `ray start` sets such a port aside on a worker too, but for the GCS.
  bool is_heads = false;
};

constexpr PortFlag kPortFlags[] = {{"port", "the GCS", 6379, true},
                                   {"ray-client-server-port", "the client server", 10001, true},
                                   {"dashboard-port", "the dashboard", 8265, true},
                                   {"dashboard-agent-listen-port", "the dashboard agent", 52365},
                                   {"metrics-export-port", "the metrics"},
                                   {"dashboard-agent-grpc-port", "the dashboard agent's gRPC"},
                                   {"runtime-env-agent-port", "the runtime env agent"},
                                   {"node-manager-port", "the node manager"},
                                   {"object-manager-port", "the object manager"}};

struct TakenPort {
  PortFlag of;
  int64_t number = 0;
};

std::vector<TakenPort> PortsOf(const RayNode& node) {
  std::vector<TakenPort> ports;
  for (const PortFlag& each : kPortFlags) {
    const int64_t number = node.Number(each.flag, each.fallback).value_or(0);
    if (number > 0 && (node.spec.is_head || each.flag != "port")) ports.push_back({each, number});
  }
  return ports;
}

// Returns the port if a process of Ray's listens on it in this group's pods.
std::optional<TakenPort> FindListener(const RayNode& node, int64_t number) {
  for (const TakenPort& port : PortsOf(node)) {
    if (port.number == number && (node.spec.is_head || !port.of.is_heads)) return port;
  }
  return std::nullopt;
}

void CheckWorkerPorts(const RayNode& node, const std::vector<TakenPort>& ports) {
  if (node.flags.contains("worker-port-list")) {
    const Field list = node.FieldOf("worker-port-list");
    std::set<int64_t> seen;
    for (const std::string& item : Split(Lookup(node.flags, "worker-port-list"), ',')) {
      const int64_t number = ParseStartInteger(item).value_or(0);
      const auto other = std::ranges::find(ports, number, &TakenPort::number);
      if (number != 0 && (other != ports.end() || !seen.insert(number).second)) {
        list.Report(
            "port {} is also used for {}, so `ray start` refuses it; remove it from the list",
            number, other == ports.end() ? "another worker" : other->of.user);
      }
    }
    return;
  }
  const std::optional<int64_t> first = node.Number("min-worker-port", kDefaultMinWorkerPort);
  const std::optional<int64_t> last = node.Number("max-worker-port", kDefaultMaxWorkerPort);
  if (!first || !last) return;
  for (const auto& [of, number] : ports) {
    if (number < *first || number > *last) continue;
    const std::string_view bound = number < kDefaultMinWorkerPort && node.Sets("min-worker-port")
                                       ? "min-worker-port"
                                       : "max-worker-port";
    node.FieldOf(node.Sets(of.flag) ? of.flag : bound)
        .Report(
            "port {} is used for {}, and is also among the workers' ports, {} to {}, so `ray "
            "start` refuses it; change {}, or min-worker-port and max-worker-port",
            number, of.user, *first, *last, of.flag);
  }
}

void CheckSidecarPorts(const RayNode& node) {
  for (const Field& sidecar : SidecarsOf(node.group)) {
    for (const Field& declared : sidecar["ports"].Children()) {
      const auto port = FindListener(node, declared["containerPort"].Int().value_or(0));
      if (!port || declared["protocol"].Text("TCP") != "TCP") continue;
      // A proxy may take the same port on the pod's address while the dashboard is on loopback.
      if (port->of.flag == "dashboard-port" && Lookup(node.flags, "dashboard-host") != "0.0.0.0")
        continue;
      declared["containerPort"].Report(
          "Ray takes port {} for {}, and a pod's containers share their ports; choose another, or "
          "set {}",
          port->number, port->of.user, port->of.flag);
    }
  }
}

// `name` is one by which clients of the head's Service, or Prometheus, find the port of `flag`.
void CheckNamedPort(const RayNode& node, std::string_view name, std::string_view flag) {
  const Field ports = node.container()["ports"];
  const auto taken = std::ranges::find(kPortFlags, flag, &PortFlag::flag);
  const std::optional<int64_t> real = node.Number(flag, taken->fallback);
  for (const Field& port : ports.Children()) {
    const int64_t declared = port["containerPort"].Int().value_or(0);
    if (port["name"].Text() != name || real.value_or(0) == 0 || declared == real ||
        node.SidecarDeclares(declared))
      continue;
    port["containerPort"].Report(
        "the port named \"{}\" is {}, but Ray takes port {} for {}; change it, or set {}: \"{}\"",
        name, declared, *real, taken->user, flag, declared);
  }
}

void CheckServiceLeadsToGcs(const RayNode& node) {
  const std::optional<int64_t> gcs = node.Number("port", 6379);
  if (!gcs || node.cluster.spec.workers.empty() ||
      std::ranges::any_of(node.cluster.spec.workers, [&](const GroupSpec& group) {
        return group.fields["rayStartParams"]["address"].exists() ||
               KeepsOwnCommand(group.fields, node.cluster.object.metadata()["annotations"]);
      }))
    return;
  const std::optional<int64_t> dialled = ParseStartInteger(node.cluster.GcsPort());
  if (dialled && *gcs != *dialled) {
    node.FieldOf("port").Report(
        "starts the GCS on port {}, but workers look for it on {}; set port: \"{}\" in "
        "rayStartParams",
        *gcs, *dialled, *gcs);
  } else if (*gcs == 0) {
    node.FieldOf("port").Report("0 is a random port, which workers cannot find; remove it");
  } else if (!HeadServiceLeadsTo(node, *gcs)) {
    node.container()["ports"].Report(
        "give the head's Service no port {}, so workers cannot reach the GCS; add {{name: gcs, "
        "containerPort: {}}}",
        *gcs, *gcs);
  }
}

}  // namespace

bool HeadServiceLeadsTo(const RayNode& head, int64_t number) {
  const Json service = BuildHeadService(head.cluster);
  const JsonView spec = JsonView(service)["spec"];
  // The name of a headless Service gives the pod's own address.
  if (spec["clusterIP"].Text() == "None") return true;
  return std::ranges::any_of(spec["ports"].Items(),
                             [&](JsonView port) { return port["port"].Int() == number; });
}

void CheckPortClashes(const RayNode& node) {
  const std::vector<TakenPort> ports = PortsOf(node);
  for (auto port = ports.begin(); port != ports.end(); ++port) {
    const auto earlier = std::ranges::find(ports.begin(), port, port->number, &TakenPort::number);
    if (earlier == port) continue;
    const auto [set, other] = node.Sets(port->of.flag) ? std::pair(port->of, earlier->of)
                                                       : std::pair(earlier->of, port->of);
    node.FieldOf(set.flag).Report(
        "port {} is used for both {} and {}, so `ray start` refuses it; change {} or {}",
        port->number, set.user, other.user, set.flag, other.flag);
  }
  CheckWorkerPorts(node, ports);
  CheckSidecarPorts(node);
}

void CheckServePortIsFree(const Field& spec, const RayNode& node) {
  const Json config = ParseServeConfig(spec["serveConfigV2"].Text());
  const std::optional<TakenPort> port = FindListener(node, ProxyPortOf(config));
  if (!port) return;
  (node.Sets(port->of.flag) ? node.FieldOf(port->of.flag) : spec["serveConfigV2"])
      .Report("port {} is used for both Serve's proxies and {}; change http_options.port or {}",
              port->number, port->of.user, port->of.flag);
}

void CheckDeclaredPorts(const RayNode& node) {
  // Without the flag, a port of this name may be for the application's own metrics.
  if (node.Sets("metrics-export-port")) CheckNamedPort(node, "metrics", "metrics-export-port");
  const Field container = node.container();
  if (!node.has_own_flags && node.Number("dashboard-agent-listen-port") == 0 &&
      !(container["readinessProbe"].exists() && container["livenessProbe"].exists())) {
    node.FieldOf("dashboard-agent-listen-port")
        .Report(
            "0 is a random port, but the operator's probes use this port, and Kubernetes refuses a "
            "probe of port 0; choose a port, or write a readinessProbe and a livenessProbe");
  }
  if (!node.spec.is_head) return;
  for (const char* name : {"gcs", "gcs-server", "redis"}) CheckNamedPort(node, name, "port");
  CheckNamedPort(node, "client", "ray-client-server-port");
  CheckNamedPort(node, "dashboard", "dashboard-port");
  CheckServiceLeadsToGcs(node);
}

}  // namespace heliostat::lint
