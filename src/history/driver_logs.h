#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/files.h"
#include "history/attempt_id.h"

namespace heliostat {

// The output of each attempt's driver, byte for byte, as FOLDER/NAMESPACE/JOB-UID/ATTEMPT.log.
class DriverLogs {
 public:
  explicit DriverLogs(Path folder) : folder_(std::move(folder)) {}

  int64_t Size(const AttemptId& attempt) const;
  // Adds all of `bytes` or none. A long log is refused before it fills the disk.
  Result<> Append(const AttemptId& attempt, std::string_view bytes);
  // Returns "" past the end of the log, and for an attempt that wrote nothing.
  Result<std::string> Read(const AttemptId& attempt, int64_t offset, size_t limit) const;
  void Remove(const AttemptId& attempt);
  std::vector<AttemptId> All() const { return AttemptId::AllIn(folder_); }

 private:
  Path FileOf(const AttemptId& attempt) const { return attempt.PathIn(folder_) += ".log"; }

  Path folder_;
};

}  // namespace heliostat
