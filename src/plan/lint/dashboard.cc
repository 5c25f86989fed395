// Jobs are submitted, and Serve's config is sent, through the head's dashboard.
#include "api/cluster/start_command.h"
#include "api/core/pod.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

bool IsLoopbackHost(std::string_view host) {
  return host == "localhost" || host == "::1" || host.starts_with("127.");
}

}  // namespace

void CheckDashboardPort(const Field& spec) {
  const Field head = spec["headGroupSpec"];
  const Field container = head["template"]["spec"]["containers"][0];
  const Field ports = container["ports"];
  if (ports.Items().empty() || ports.Find("name", "dashboard").exists() ||
      head["headService"]["spec"]["ports"].Find("name", "dashboard").exists()) {
    return;
  }
  const int number =
      ResolvePort(head["rayStartParams"]["dashboard-port"], container).value_or(8265);
  std::string fix = Format("add {{name: dashboard, containerPort: {}}}", number);
  for (const JsonView port : ports.Items()) {
    if (port["containerPort"].Int() == number) fix = Format("give port {} that name", number);
  }
  ports.Report(
      "replace the default ports of the head's Service, and none is named \"dashboard\", the name "
      "that clients use to find Ray's Jobs API; {}",
      fix);
}

void CheckDashboardIsReachable(const RayNode& head) {
  if (!head.knows_flags) return;
  if (head.flags.contains("include-dashboard") &&
      ParseStartBoolean(Lookup(head.flags, "include-dashboard")) == false) {
    return head.FieldOf("include-dashboard")
        .Report(
            "turns off the dashboard, which Ray needs to accept jobs and the Serve config; remove "
            "include-dashboard");
  }
  const int dialled = head.cluster.DashboardPort();
  const std::optional<int64_t> real = head.Number("dashboard-port", 8265);
  // A sidecar on that port is a proxy in front of the dashboard.
  const bool has_proxy = head.SidecarDeclares(dialled);
  const std::string host = Lookup(head.flags, "dashboard-host");
  if (!has_proxy && (!head.flags.contains("dashboard-host") || IsLoopbackHost(host))) {
    head.FieldOf("dashboard-host")
        .Report(
            "leaves the dashboard listening only within the head's pod, where no submitter pod or "
            "other client of its Service can reach it; set dashboard-host to 0.0.0.0");
  }
  const bool is_declared = head.container()["ports"].Find("name", "dashboard").exists();
  const Field own_ports = head.group["headService"]["spec"]["ports"];
  if (real == 0) {
    head.FieldOf("dashboard-port")
        .Report("0 is a random port, which nothing can find; remove dashboard-port");
  } else if (real && *real != dialled && !has_proxy && !is_declared) {
    head.FieldOf("dashboard-port")
        .Report(
            "starts the dashboard on port {}, but clients connect to port {}; declare the port "
            "{{name: dashboard, containerPort: {}}}",
            *real, dialled, *real);
  } else if (own_ports.Find("name", "dashboard").exists() && !HeadServiceLeadsTo(head, dialled)) {
    own_ports.Report(
        "have no port {}, which submitters use to reach the dashboard; give the port named "
        "\"dashboard\" that number",
        dialled);
  }
}

}  // namespace heliostat::lint
