#include "sim/wire.h"

namespace heliostat::sim {

Task<> Wire::Travel() {
  co_await stage_.SleepUpTo(stage_.weather.latency);
  if (is_cut_) co_await std::suspend_always();
}

std::optional<WriteFault> Wire::NextFault(std::string_view what) {
  const int64_t number = ++traffic_.writes;
  std::optional<WriteFault> fault;
  if (const auto& aimed = stage_.scenario.aimed; aimed && aimed->write == number) {
    fault = aimed->fault;
  } else if (stage_.dice.Percent(stage_.weather.write_fault_percent)) {
    fault = stage_.dice.Pick(kWriteFaults);
  }
  traffic_.faults += fault ? 1 : 0;
  stage_.Trace("{}: write {}: {}{}{}", name_, number, what, fault ? " FAULT " : "",
               fault ? NameOf(*fault) : "");
  return fault;
}

Task<> Wire::Crash() {
  on_crash_();
  co_await std::suspend_always();
}

}  // namespace heliostat::sim
