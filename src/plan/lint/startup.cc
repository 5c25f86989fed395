// Checks that Ray has the resources and ports that it needs to start and be reachable.
#include "api/core/pod.h"
#include "plan/lint/rules.h"
#include "plan/pods/resources.h"

namespace heliostat::lint {
namespace {

Field HeadContainer(const Field& spec) {
  return spec["headGroupSpec"]["template"]["spec"]["containers"][0];
}

}  // namespace

// The figures were measured on Ray 2.54. Only limits count: a pod may use more than it requests.
void CheckHeadSize(const Field& spec) {
  constexpr int64_t kIdleBytes = 1'080'000'000;
  constexpr int64_t kIdleBytesWithoutDashboard = 570'000'000;
  constexpr double kStartCpuSeconds = 12.5;
  constexpr double kLongestStartSeconds = 90;
  const Field limits = HeadContainer(spec)["resources"]["limits"];
  const bool has_dashboard =
      Lower(spec["headGroupSpec"]["rayStartParams"]["include-dashboard"].Text()) != "false";
  const int64_t idle = has_dashboard ? kIdleBytes : kIdleBytesWithoutDashboard;
  if (const auto memory = ReadAmount(limits["memory"]); memory && memory->RoundUp() < idle) {
    limits["memory"].Report(
        "{} is too little for a head, which uses about {:.1f} GB before any job; set 2Gi or more",
        limits["memory"].ScalarText(), static_cast<double>(idle) / 1e9);
  }
  if (const auto cpus = ReadAmount(limits["cpu"])) {
    const double seconds = kStartCpuSeconds / cpus->ToDouble();
    if (seconds <= kLongestStartSeconds) return;
    limits["cpu"].Report(
        "at {} a head needs about {:.0f} s to start; set 500m or more, or no limit",
        limits["cpu"].ScalarText(), seconds);
  }
}

void CheckObjectStore(const Field& spec) {
  constexpr int64_t kLeastBytes = int64_t{75} << 20U;
  for (const Field& group : GroupsOf(spec)) {
    const Field size = group["rayStartParams"]["object-store-memory"];
    if (ParseInt(size.Text()).value_or(kLeastBytes) >= kLeastBytes) continue;
    size.Report("is in bytes, and Ray refuses less than 75 MiB; set {} or more", kLeastBytes);
  }
}

void CheckDashboardPort(const Field& spec) {
  const Field head = spec["headGroupSpec"];
  const Field ports = HeadContainer(spec)["ports"];
  if (ports.Items().empty() || ports.Find("name", "dashboard").exists() ||
      head["headService"]["spec"]["ports"].Find("name", "dashboard").exists()) {
    return;
  }
  const int number =
      ResolvePort(head["rayStartParams"]["dashboard-port"], HeadContainer(spec)).value_or(8265);
  std::string fix = Format("add {{name: dashboard, containerPort: {}}}", number);
  for (const JsonView port : ports.Items()) {
    if (port["containerPort"].Int() == number) fix = Format("give port {} that name", number);
  }
  ports.Report(
      "replace the default ports of the head's Service, and none is named \"dashboard\", by which "
      "clients find Ray's Jobs API; {}",
      fix);
}

}  // namespace heliostat::lint
