#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/core/object.h"
#include "api/diagnosis.h"

namespace heliostat {

// In the order in which an attempt goes through them. It may skip some.
enum class Stage : uint8_t { kQueued, kScheduling, kPulling, kStarting, kInstalling, kRunning };
std::string_view NameOf(Stage stage);

struct Milestone {
  Stage stage = Stage::kQueued;
  Time at;
};

struct PodDeath {
  Json ToJson() const;

  std::string pod;
  std::string container;  // Empty if the pod was taken away whole.
  std::optional<int64_t> exit_code;
  std::string reason;
  Time at;
  std::string last_lines;
};

// What one attempt of a job did. docs/history.md gives its stored form.
struct AttemptRecord {
  static AttemptRecord FromJson(JsonView stored);
  // The job loses the values of its secret variables.
  Json ToJson() const;

  // Does nothing unless `stage` comes after the last one.
  bool Reach(Stage stage, Time at);

  Object job;  // As it last was in this attempt.
  int64_t number = 1;
  std::vector<Milestone> timeline;
  std::optional<Time> end;
  std::vector<PodDeath> deaths;
  std::optional<Diagnosis> diagnosis;
  Json launch;  // Whatever else its backend would need to run it again.
};

}  // namespace heliostat
