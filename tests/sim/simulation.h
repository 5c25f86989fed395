#pragma once

#include <optional>
#include <string>

#include "sim/stage.h"

namespace heliostat::sim {

struct Outcome {
  std::optional<Violation> violation;
  // "Complete SUCCEEDED, 1 driver", or with no job "8 workers, 4 of the first".
  std::string ending;
  int64_t writes = 0;
  int64_t faults = 0;  // Of writes, and mishaps.
  int64_t drivers = 0;
  int64_t missed_cues = 0;  // Steps that went ahead though their cue never came.
  Strings warnings;         // The messages of the operator's Warning events.
  std::string trace;
};

// Plays the scenario, lets the faults heal, and waits for rest. The same scenario always gives the
// same outcome.
Outcome Simulate(const Scenario& scenario, bool tracing = false);

}  // namespace heliostat::sim
