#pragma once

#include <optional>
#include <string>

#include "api/core/object.h"
#include "net/http/url.h"

namespace heliostat {

// Narrows a list of jobs by more than their labels. An empty field restricts nothing.
struct JobSearch {
  auto operator<=>(const JobSearch&) const = default;

  // These two convert from and to the query parameters `search`, `state` and `until`.
  static Result<JobSearch> FromQuery(const RequestTarget& target);
  StringMap ToQuery() const;

  bool Matches(const Object& job) const;

  std::string text;           // Is in lower case, and part of the name, the command or the failure.
  std::string state;          // A word that RunStateOf returns.
  std::optional<Time> until;  // The job was created no later than this.
};

}  // namespace heliostat
