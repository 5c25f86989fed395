#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/files.h"

namespace heliostat {

// The output of each attempt's driver, byte for byte, as FOLDER/JOB-UID/ATTEMPT.log.
class DriverLogs {
 public:
  explicit DriverLogs(Path folder) : folder_(std::move(folder)) {}

  uint64_t Size(const std::string& job_uid, int64_t attempt) const;
  // Adds all of `bytes` or none.
  Result<> Append(const std::string& job_uid, int64_t attempt, std::string_view bytes);
  // Empty past the end, and for an attempt that wrote nothing.
  Result<std::string> Read(const std::string& job_uid, int64_t attempt, int64_t offset,
                           size_t limit) const;

  uint64_t SizeOfAll(const std::string& job_uid) const;
  void KeepOnly(const std::function<bool(const std::string& job_uid)>& wanted);

 private:
  Path FileOf(const std::string& job_uid, int64_t attempt) const;

  Path folder_;
};

}  // namespace heliostat
