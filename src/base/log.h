// The log of a long-running process.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.h"

namespace heliostat {

enum class Severity : uint8_t { kInfo, kWarning };

// The log is plain text on standard error until ConfigureLog moves it to standard output.
struct LogOptions {
  bool json = false;
  std::string file;  // A second copy, rotated by size.
  bool file_json = false;
};
Result<> ConfigureLog(const LogOptions& options);

void DiscardLog();

void WriteLog(Severity severity, std::string_view line);

template <typename... Args>
void LogInfo(fmt::format_string<Args...> format, Args&&... args) {
  WriteLog(Severity::kInfo, Format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void LogWarning(fmt::format_string<Args...> format, Args&&... args) {
  WriteLog(Severity::kWarning, Format(format, std::forward<Args>(args)...));
}

}  // namespace heliostat
