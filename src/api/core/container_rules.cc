// What the API server refuses in a pod's containers.
#include <algorithm>
#include <set>

#include "api/core/strict_rules.h"

namespace heliostat {
namespace {

constexpr int64_t kHighestPort = 65535;

Complaint CheckPortName(std::string_view name) {
  if (Complaint complaint = CheckDnsLabel(name, 15)) return complaint;
  if (name.contains("--")) return "must not have two '-' in a row";
  if (name.find_first_not_of("0123456789-") == std::string_view::npos) return "must have a letter";
  return std::nullopt;
}

void CheckDeclaredPorts(const Field& ports) {
  std::set<std::string> names;
  for (const Field& port : ports.Children()) {
    if (const std::string name = port["name"].Text(); !name.empty()) {
      port["name"].Check(CheckPortName(name));
      if (!names.insert(name).second) port["name"].Report("\"{}\" is used twice", name);
    }
    CheckBetween(port["containerPort"], 1, kHighestPort);
    CheckBetween(port["hostPort"], 0, kHighestPort);
    CheckChoice(port["protocol"], "TCP UDP SCTP");
  }
}

// With hostNetwork, every declared port is a port of the host.
void CheckHostPorts(const Field& pod_spec) {
  const bool is_on_host = pod_spec["hostNetwork"].IsTrue();
  std::set<std::string> taken;
  for (const Field& container : pod_spec["containers"].Children()) {
    for (const Field& port : container["ports"].Children()) {
      const bool is_given = port["hostPort"].Int().value_or(0) != 0;
      if (!is_given && !is_on_host) continue;
      const Field number = port[is_given ? "hostPort" : "containerPort"];
      const std::string key = Format("{}/{}/{}", port["protocol"].Text("TCP"),
                                     port["hostIP"].Text(), number.ScalarText());
      if (is_on_host && number.Int() != port["containerPort"].Int()) {
        number.Report("must equal containerPort when hostNetwork is true; remove it");
      } else if (!taken.insert(key).second) {
        number.Report("takes port {} of the host twice; choose another", number.ScalarText());
      }
    }
  }
}

void CheckVariableSources(const Field& container) {
  for (const Field& variable : container["env"].Children()) {
    const std::string name = variable["name"].Text();
    if (std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c > '~'; }))
      variable["name"].Report("must have only printable ASCII characters");
    if (!variable["value"].Text().empty()) continue;
    const Field source = variable["valueFrom"];
    CheckExactlyOne(source, "configMapKeyRef secretKeyRef fieldRef resourceFieldRef fileKeyRef");
    CheckDownwardApi(source, /*is_in_volume=*/false);
    for (const Field& selector : {source["configMapKeyRef"], source["secretKeyRef"]}) {
      if (!selector.exists()) continue;
      selector["name"].Check(CheckDnsName(selector["name"].Text()));
      selector["key"].Check(CheckDataKey(selector["key"].Text()));
    }
  }
  for (const Field& source : container["envFrom"].Children()) {
    CheckExactlyOne(source, "configMapRef secretRef");
    for (const Field& name : {source["configMapRef"]["name"], source["secretRef"]["name"]}) {
      CheckNotEmpty(name);
      // The API server reads this name as a prefix, which may end in '-'.
      if (!name.Text().ends_with('-')) CheckReference(name);
    }
  }
}

void CheckMountOptions(const Field& container) {
  for (const Field& mount : container["volumeMounts"].Children()) {
    CheckNotEmpty(mount["mountPath"]);
    const Field expression = mount["subPathExpr"];
    expression.Check(CheckRelativePath(expression.Text()));
    if (!expression.Text().empty() && !mount["subPath"].Text().empty())
      expression.Report("cannot be used with subPath; keep one of them");
    const Field propagation = mount["mountPropagation"];
    CheckChoice(propagation, "None HostToContainer Bidirectional");
    if (propagation.Text() == "Bidirectional" &&
        !container["securityContext"]["privileged"].IsTrue())
      propagation.Report("Bidirectional needs securityContext.privileged: true");
  }
}

// Checks what a probe or a lifecycle hook does. `kinds` are the actions that it may have.
void CheckHandler(const Field& handler, std::string_view kinds) {
  CheckExactlyOne(handler, kinds);
  CheckNotEmpty(handler["exec"]["command"]);
  CheckChoice(handler["httpGet"]["scheme"], "HTTP HTTPS");
  for (const char* kind : {"httpGet", "tcpSocket", "grpc"}) {
    const Field port = handler[kind]["port"];
    if (!port.json().is_string()) {
      CheckBetween(port, 1, kHighestPort);
    } else if (ParseInt(port.Text())) {
      port.Report("is text, which Kubernetes takes for a port's name; remove the quotes");
    } else {
      port.Check(CheckPortName(port.Text()));
    }
  }
}

void CheckProbe(const Field& probe) {
  if (!probe.exists()) return;
  CheckHandler(probe, "exec httpGet tcpSocket grpc");
  for (const char* name : {"initialDelaySeconds", "timeoutSeconds", "periodSeconds",
                           "successThreshold", "failureThreshold"})
    CheckBetween(probe[name], 0);
  const Field grace = probe["terminationGracePeriodSeconds"];
  if (probe.step() == "readinessProbe") {
    if (grace.exists()) grace.Report("is not for a readiness probe; remove it");
    return;
  }
  CheckBetween(grace, 1);
  if (probe["successThreshold"].Int() > 1)
    probe["successThreshold"].Report("must be 1, except in a readiness probe");
}

void CheckProbesAndHooks(const Field& container, JsonView pod_spec) {
  for (const char* name : {"startupProbe", "readinessProbe", "livenessProbe"})
    CheckProbe(container[name]);
  const int64_t grace = pod_spec["terminationGracePeriodSeconds"].Int().value_or(30);
  for (const char* name : {"postStart", "preStop"}) {
    const Field hook = container["lifecycle"][name];
    CheckHandler(hook, "exec httpGet tcpSocket sleep");
    const Field seconds = hook["sleep"]["seconds"];
    CheckBetween(seconds, 0);
    if (seconds.Int() > std::max<int64_t>(grace, 1))
      seconds.Report(
          "is above terminationGracePeriodSeconds, which is {}; raise "
          "terminationGracePeriodSeconds",
          grace);
  }
}

void CheckAnyContainer(const Field& container, JsonView pod_spec) {
  const std::string image = container["image"].Text();
  if (!Trim(image).empty() && Trim(image) != image)
    container["image"].Report("has white space at one end; remove it");
  CheckChoice(container["terminationMessagePolicy"], "File FallbackToLogsOnError");
  CheckDeclaredPorts(container["ports"]);
  CheckVariableSources(container);
  CheckMountOptions(container);
  CheckResourcesStrictly(container, pod_spec);
  CheckSecurityContext(container["securityContext"]);
}

}  // namespace

void CheckContainersStrictly(const Field& pod_spec) {
  for (const Field& container : pod_spec["initContainers"].Children()) {
    CheckAnyContainer(container, pod_spec);
    if (container["restartPolicy"].Text() == "Always") {
      CheckProbesAndHooks(container, pod_spec);
      continue;
    }
    for (const char* name : {"startupProbe", "readinessProbe", "livenessProbe", "lifecycle"}) {
      if (container[name].exists())
        container[name].Report(
            "is not for an init container; remove it, or make a sidecar with restartPolicy: "
            "Always");
    }
  }
  for (const Field& container : pod_spec["containers"].Children()) {
    CheckAnyContainer(container, pod_spec);
    CheckProbesAndHooks(container, pod_spec);
  }
  CheckHostPorts(pod_spec);
}

}  // namespace heliostat
