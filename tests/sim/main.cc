// The simulator's command line. docs/internals/simulator.md describes it.

#include <cstdio>
#include <ctime>
#include <map>

#include "base/json/text.h"
#include "base/log.h"
#include "sim/simulation.h"

namespace heliostat::sim {
namespace {

constexpr std::string_view kUsage = R"(usage: simulate COMMAND...
  faults            give every write of each clean scenario each of the four faults
  odd-faults        the same, at the writes with odd numbers; even-faults takes the others
  seeds FIRST-LAST  run these random scenarios
  crons FIRST-LAST  run these random scenarios of a RayCronJob
  services FIRST-LAST
                    run these random scenarios of a RayService
  queues FIRST-LAST run these random scenarios of a cluster with a queue
  replay RUN        print the trace of a seed, cron-SEED, service-SEED, queue-SEED, a SCENARIO,
                    or a SCENARIO/WRITE/FAULT
)";

void Print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

std::optional<Scenario> FindScenario(std::string_view run) {
  if (const std::optional<int64_t> seed = ParseInt(run)) return RandomScenario(*seed);
  if (const auto seed = ParseInt(Cut(run, "cron-").after)) return RandomSchedule(*seed);
  if (const auto seed = ParseInt(Cut(run, "service-").after)) return RandomService(*seed);
  if (const auto seed = ParseInt(Cut(run, "queue-").after)) return RandomQueue(*seed);
  const Strings parts = Split(run, '/');
  for (Scenario& scenario : CleanScenarios()) {
    if (parts.empty() || scenario.name != parts[0]) continue;
    if (parts.size() == 1) return std::move(scenario);
    for (const WriteFault fault : kWriteFaults) {
      if (parts.size() != 3 || NameOf(fault) != parts[2] || !ParseInt(parts[1])) continue;
      scenario.aimed = {*ParseInt(parts[1]), fault};
      return std::move(scenario);
    }
  }
  return std::nullopt;
}

class Campaign {
 public:
  // Aims at every `stride`-th write from `first` on, so that processes can share the work.
  void EnumerateFaults(int64_t first, int64_t stride) {
    for (Scenario& scenario : CleanScenarios()) {
      const int64_t writes = Run(scenario.name, scenario).writes;
      for (int64_t write = first; write <= writes; write += stride) {
        for (const WriteFault fault : kWriteFaults) {
          scenario.aimed = {write, fault};
          Run(Format("{}/{}/{}", scenario.name, write, NameOf(fault)), scenario);
        }
      }
    }
  }

  bool RunSeeds(std::string_view range, std::string_view prefix, Scenario (*draw)(uint64_t)) {
    const Halves ends = Cut(range, "-");
    const std::optional<int64_t> first = ParseInt(ends.before);
    const std::optional<int64_t> last = ParseInt(ends.after);
    if (!first || !last || *last < *first) return false;
    for (int64_t seed = *first; seed <= *last; ++seed) {
      Run(Format("{}{}", prefix, seed), draw(seed));
    }
    return true;
  }

  bool Replay(std::string_view run) {
    const std::optional<Scenario> scenario = FindScenario(run);
    if (!scenario) return false;
    Print(Format("job: {}\ncluster: {}\ncron job: {}\nservice: {}\n", WriteJson(scenario->job),
                 WriteJson(scenario->cluster), WriteJson(scenario->cron_job),
                 WriteJson(scenario->service)));
    Print(Format("ending: {}\n", Run(run, *scenario, /*tracing=*/true).ending));
    return true;
  }

  // Returns the exit code.
  int Close() const {
    int64_t total = 0;
    for (const auto& [rule, count] : violations_) {
      Print(Format("{} violated {}\n", Count(count, "run"), rule));
      total += count;
    }
    Print(Format("{}, {}, {}, {}, {} in {:.1f} s of CPU\n", Count(runs_, "run"),
                 Count(writes_, "write"), Count(faults_, "fault"), Count(drivers_, "driver"),
                 Count(total, "violation"), static_cast<double>(std::clock()) / CLOCKS_PER_SEC));
    return total == 0 ? 0 : 1;
  }

 private:
  static constexpr int64_t kShownPerRule = 5;

  Outcome Run(std::string_view name, const Scenario& scenario, bool tracing = false) {
    Outcome outcome = Simulate(scenario, tracing);
    Print(outcome.trace);
    ++runs_;
    writes_ += outcome.writes;
    faults_ += outcome.faults;
    drivers_ += outcome.drivers;
    if (const auto& broken = outcome.violation;
        broken && ++violations_[broken->rule] <= kShownPerRule) {
      Print(Format("replay {}: {}: {}\n", name, broken->rule, broken->detail));
    }
    return outcome;
  }

  int64_t runs_ = 0;
  int64_t writes_ = 0;
  int64_t faults_ = 0;
  int64_t drivers_ = 0;
  std::map<std::string, int64_t> violations_;
};

int Main(const Strings& words) {
  DiscardLog();
  Campaign campaign;
  bool understood = !words.empty();
  for (size_t at = 0; understood && at < words.size(); ++at) {
    const std::string& command = words[at];
    if (command == "faults") {
      campaign.EnumerateFaults(1, 1);
    } else if (command == "odd-faults" || command == "even-faults") {
      campaign.EnumerateFaults(command == "odd-faults" ? 1 : 2, 2);
    } else {
      understood =
          ++at < words.size() &&
          ((command == "seeds" && campaign.RunSeeds(words[at], "", RandomScenario)) ||
           (command == "crons" && campaign.RunSeeds(words[at], "cron-", RandomSchedule)) ||
           (command == "services" && campaign.RunSeeds(words[at], "service-", RandomService)) ||
           (command == "queues" && campaign.RunSeeds(words[at], "queue-", RandomQueue)) ||
           (command == "replay" && campaign.Replay(words[at])));
    }
  }
  if (understood) return campaign.Close();
  std::fwrite(kUsage.data(), 1, kUsage.size(), stderr);
  return 2;
}

}  // namespace
}  // namespace heliostat::sim

int main(int count, char** words) { return heliostat::sim::Main({words + 1, words + count}); }
