#include "cli/live_diagnosis.h"

namespace heliostat {

Async<std::optional<Diagnosis>> DiagnoseLive(Target& /*target*/, Object /*job*/) {
  co_return std::nullopt;
}

}  // namespace heliostat
