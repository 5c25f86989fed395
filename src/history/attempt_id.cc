#include "history/attempt_id.h"

#include "api/core/name_rules.h"
#include "base/encoding.h"
#include "base/text.h"

namespace heliostat {

Path AttemptId::PathIn(const Path& folder) const {
  const auto step = [](const std::string& name) {
    return CheckDnsLabel(name) ? Hex(Sha256(name)) : name;
  };
  return folder / step(ns) / step(job_uid) / std::to_string(number);
}

std::vector<AttemptId> AttemptId::AllIn(const Path& folder) {
  std::vector<AttemptId> attempts;
  for (const Path& ns_folder : ListDirectory(folder)) {
    for (const Path& job : ListDirectory(ns_folder)) {
      for (const Path& attempt : ListDirectory(job)) {
        attempts.push_back(
            {ns_folder.filename(), job.filename(), ParseInt(attempt.stem().native()).value_or(0)});
      }
    }
  }
  return attempts;
}

}  // namespace heliostat
