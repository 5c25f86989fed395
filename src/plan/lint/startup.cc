// Checks that the head has the resources that it needs to start.
#include "plan/lint/rules.h"
#include "plan/pods/resources.h"

namespace heliostat::lint {

// The figures were measured on Ray 2.54. Only limits count: a pod may use more than it requests.
void CheckHeadSize(const Field& spec) {
  constexpr int64_t kIdleBytes = 1'080'000'000;
  constexpr int64_t kIdleBytesWithoutDashboard = 570'000'000;
  constexpr double kStartCpuSeconds = 12.5;
  constexpr double kLongestStartSeconds = 90;
  const Field limits =
      spec["headGroupSpec"]["template"]["spec"]["containers"][0]["resources"]["limits"];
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
        "with a CPU limit of {}, a head needs about {:.0f} s to start; set 500m or more, or no "
        "limit",
        limits["cpu"].ScalarText(), seconds);
  }
}

}  // namespace heliostat::lint
