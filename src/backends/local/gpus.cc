#include "backends/local/gpus.h"

#include <algorithm>

#include "base/os/process.h"

namespace heliostat {

Strings FindGpus() {
  const StringMap variables = CurrentEnvironment();
  Strings devices;
  if (variables.contains("CUDA_VISIBLE_DEVICES")) {
    for (const std::string& name : Split(Lookup(variables, "CUDA_VISIBLE_DEVICES"), ',')) {
      if (Trim(name).empty() || Trim(name).starts_with('-')) break;  // CUDA reads no further.
      devices.emplace_back(Trim(name));
    }
    return devices;
  }
  const Command list{.argv = {"nvidia-smi", "--query-gpu=index", "--format=csv,noheader"}};
  devices = Words(RunForOutput(list).value_or(""));
  std::erase_if(devices, [](const std::string& word) { return !ParseInt(word); });
  return devices;
}

Strings ChooseGpus(const Strings& devices, const Strings& taken, int64_t count) {
  constexpr int64_t kMaxGpusPerPod = 1024;
  std::multimap<int64_t, std::string> loads;
  for (const std::string& device : devices)
    loads.emplace(std::ranges::count(taken, device), device);
  Strings by_load;
  for (const auto& [load, device] : loads) by_load.push_back(device);
  Strings chosen;
  while (!by_load.empty() && std::ssize(chosen) < std::min(count, kMaxGpusPerPod)) {
    chosen.push_back(by_load[chosen.size() % by_load.size()]);
  }
  return chosen;
}

}  // namespace heliostat
