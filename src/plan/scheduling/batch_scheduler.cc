#include "plan/scheduling/batch_scheduler.h"

#include <algorithm>
#include <array>

namespace heliostat {

Strings InsufficientResources(std::string_view message) {
  Strings names;
  const Strings words = Words(message);
  for (size_t i = 1; i < words.size(); ++i) {
    const std::string name = words[i].substr(0, words[i].find_last_not_of(".,;") + 1);
    if (Lower(words[i - 1]) == "insufficient" && std::ranges::count(names, name) == 0)
      names.push_back(name);
  }
  return names;
}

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
