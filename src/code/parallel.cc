#include "code/parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace heliostat {

Result<> InParallel(size_t count, const std::function<Result<>(size_t)>& work,
                    const std::function<void()>& tick) {
  std::atomic<size_t> next = 0;
  std::mutex guard;
  Result<> outcome;
  const auto run_worker = [&](bool ticks) {
    for (size_t index = next++; index < count; index = next++) {
      if (Result<> done = work(index); !done) {
        next = count;
        const std::scoped_lock lock(guard);
        if (outcome) outcome = std::move(done);
      }
      if (ticks && tick) tick();
    }
  };
  std::vector<std::thread> others;
  while (others.size() + 1 < std::min<size_t>(count, std::thread::hardware_concurrency()))
    others.emplace_back(run_worker, false);
  run_worker(true);
  for (std::thread& other : others) other.join();
  return outcome;
}

}  // namespace heliostat
