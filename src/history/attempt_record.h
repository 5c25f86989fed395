#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/core/object.h"
#include "api/diagnosis.h"

namespace heliostat {

// The stages of an attempt, in order. An attempt may skip some.
enum class Stage : uint8_t { kQueued, kScheduling, kPulling, kStarting, kInstalling, kRunning };
std::string_view NameOf(Stage stage);

struct Milestone {
  Stage stage = Stage::kQueued;
  Time at;
};

struct PodDeath {
  Json ToJson() const;

  std::string pod;
  std::string container;  // Empty if the whole pod failed, as in an eviction.
  std::optional<int64_t> exit_code;
  std::string reason;
  Time at;
  std::string last_lines;
};

// What one attempt of a job did. docs/internals/formats.md gives its stored form.
struct AttemptRecord {
  static AttemptRecord FromJson(JsonView stored);
  // Replaces the values of the job's secret variables with a placeholder.
  Json ToJson() const;

  // Appends `stage` to the timeline and returns true, if it is later than the last stage there.
  bool Reach(Stage stage, Time at);

  Object job;  // The RayJob as last seen during this attempt.
  int64_t number = 1;
  std::vector<Milestone> timeline;
  std::optional<Time> end;
  std::vector<PodDeath> deaths;
  std::optional<Diagnosis> diagnosis;
  Json launch;  // The backend's launch settings, which `heliostat rerun` needs.
};

}  // namespace heliostat
