#define FMT_HEADER_ONLY  // Debian ships no static fmt.

#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/json/text.h"

namespace heliostat {
namespace {

constexpr size_t kMaxLogFileBytes = size_t{100} << 20U;
constexpr size_t kOldFiles = 3;

struct Output {
  Output(spdlog::sink_ptr sink, bool as_json)
      : logger("heliostat", std::move(sink)), json(as_json) {
    logger.set_pattern(json ? R"({"level":"%l","ts":"%Y-%m-%dT%H:%M:%S.%eZ","msg":%v})"
                            : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                       spdlog::pattern_time_type::utc);
    logger.flush_on(spdlog::level::info);
  }

  spdlog::logger logger;
  bool json;
};

std::vector<Output>& Outputs() {
  static std::vector<Output> outputs = {{std::make_shared<spdlog::sinks::stderr_sink_mt>(), false}};
  return outputs;
}

}  // namespace

Result<> ConfigureLog(const LogOptions& options) {
  Outputs() = {{std::make_shared<spdlog::sinks::stdout_sink_mt>(), options.json}};
  if (options.file.empty()) return {};
  try {
    Outputs().emplace_back(std::make_shared<spdlog::sinks::rotating_file_sink_mt>(
                               options.file, kMaxLogFileBytes, kOldFiles),
                           options.file_json);
  } catch (const spdlog::spdlog_ex& error) {
    return Fail(Code::kInvalid, "{}", error.what());
  }
  return {};
}

void DiscardLog() { Outputs().clear(); }

void WriteLog(Severity severity, std::string_view line) {
  for (Output& output : Outputs()) {
    const std::string text = output.json ? WriteJson(Json(line)) : EscapeControls(line);
    output.logger.log(severity == Severity::kInfo ? spdlog::level::info : spdlog::level::warn,
                      spdlog::string_view_t(text));
  }
}

}  // namespace heliostat
