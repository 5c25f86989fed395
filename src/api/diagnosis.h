#pragma once

#include <optional>
#include <string>

#include "base/json/json.h"

namespace heliostat {

// Why a job is not getting on, or has failed.
struct Diagnosis {
  bool operator==(const Diagnosis&) const = default;

  // Nothing for anything that ToJson did not write.
  static std::optional<Diagnosis> FromJson(JsonView stored);
  Json ToJson() const;

  // The summary and the remedy, on one line.
  std::string Headline() const;
  // The headline, and below it the evidence.
  std::string Describe() const;

  std::string cause;     // One word, such as "WrongArchitecture". Never renamed.
  std::string pod;       // Empty if no one pod is to blame.
  std::string summary;   // One sentence, which names the pod.
  std::string remedy;    // Empty if the cause is not known.
  std::string evidence;  // Quoted from a status, an event or a log.
};

}  // namespace heliostat
