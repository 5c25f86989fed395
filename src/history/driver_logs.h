#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace heliostat {

struct AttemptId {
  auto operator<=>(const AttemptId&) const = default;

  std::string space;
  std::string job_uid;
  int64_t number = 1;
};

// The output of each attempt's driver, byte for byte, as FOLDER/NAMESPACE/JOB-UID/ATTEMPT.log.
class DriverLogs {
 public:
  explicit DriverLogs(Path folder) : folder_(std::move(folder)) {}

  int64_t Size(const AttemptId& attempt) const;
  // Adds all of `bytes` or none.
  Result<> Append(const AttemptId& attempt, std::string_view bytes);
  // Empty past the end, and for an attempt that wrote nothing.
  Result<std::string> Read(const AttemptId& attempt, int64_t offset, size_t limit) const;
  void Remove(const AttemptId& attempt);
  std::vector<AttemptId> All() const;

 private:
  Path FileOf(const AttemptId& attempt) const;

  Path folder_;
};

}  // namespace heliostat
