#include "api/job/retry.h"

#include "api/labels.h"
#include "base/exit_codes.h"

namespace heliostat {

RetryPolicy RetryPolicy::Read(JsonView annotations) {
  return {.exit_codes = ParseExitCodes(annotations[annotation::kRetryOnExitCodes].Text()),
          .on_same_cluster = annotations[annotation::kRetryOnSameCluster].Text() == "true"};
}

bool RetryPolicy::Allows(std::optional<int64_t> exit_code) const {
  return !exit_codes || (exit_code && exit_codes->contains(ExitCodeOfDriver(exit_code)));
}

std::optional<std::set<int64_t>> ParseExitCodes(std::string_view text) {
  std::set<int64_t> codes;
  for (const std::string& word : Split(text, ',')) {
    const int64_t code = ParseInt(Trim(word)).value_or(0);
    if (code < 1 || code > 255) return std::nullopt;
    codes.insert(code);
  }
  return codes.empty() ? std::nullopt : std::optional(codes);
}

}  // namespace heliostat
