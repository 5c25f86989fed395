// The log of a long-running process, on standard error.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/format.h"

namespace heliostat {

enum class Severity : uint8_t { kInfo, kWarning };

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
