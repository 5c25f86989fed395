#define FMT_HEADER_ONLY  // Debian ships no static fmt.

#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

namespace heliostat {
namespace {

spdlog::logger MakeLogger() {
  spdlog::logger logger("heliostat", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger.set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
  return logger;
}

}  // namespace

void WriteLog(Severity severity, std::string_view line) {
  static spdlog::logger logger = MakeLogger();
  logger.log(severity == Severity::kInfo ? spdlog::level::info : spdlog::level::warn,
             spdlog::string_view_t(line.data(), line.size()));
}

}  // namespace heliostat
