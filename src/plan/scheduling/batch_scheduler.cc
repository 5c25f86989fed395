#include "plan/scheduling/batch_scheduler.h"

#include <algorithm>
#include <array>

namespace heliostat {

std::span<const BatchScheduler> BatchSchedulers() {
  static const std::array kSchedulers = {Volcano(), YuniKorn(), SchedulerPlugins(), Kai(),
                                         WorkloadAwareScheduling()};
  return kSchedulers;
}

const BatchScheduler* BatchSchedulerNamed(std::string_view name) {
  const auto found = std::ranges::find(BatchSchedulers(), name, &BatchScheduler::name);
  return found == BatchSchedulers().end() ? nullptr : &*found;
}

Strings BatchSchedulerNames() {
  Strings names;
  for (const BatchScheduler& scheduler : BatchSchedulers()) names.emplace_back(scheduler.name);
  return names;
}

}  // namespace heliostat
