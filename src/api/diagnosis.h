#pragma once

#include <optional>
#include <string>

#include "base/json/json.h"

namespace heliostat {

// In a message, this ends the line that the evidence follows.
inline constexpr std::string_view kEvidenceHeading = ". The evidence:";

// Why a job is stuck or has failed.
struct Diagnosis {
  bool operator==(const Diagnosis&) const = default;

  // Returns nullopt if `stored` has no cause.
  static std::optional<Diagnosis> FromJson(JsonView stored);
  Json ToJson() const;

  // Returns the summary and the remedy on one line.
  std::string Headline() const;
  // Returns the headline, with the evidence below it.
  std::string Describe() const;

  std::string cause;     // One word, such as "WrongArchitecture". Never renamed.
  std::string pod;       // Empty if no single pod is at fault.
  std::string summary;   // One sentence, which names the pod.
  std::string remedy;    // Empty if the cause is not known.
  std::string evidence;  // Quoted from a status, an event or a log.
};

}  // namespace heliostat
