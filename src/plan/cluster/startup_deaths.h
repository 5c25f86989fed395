#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "api/core/object.h"

namespace heliostat {

// Returns the last lines of a log, without the colour codes that Ray prints even into a file.
std::string LogTail(std::string_view log);

// Counts, for each group of a cluster, the consecutive containers that died soon after starting.
// The counts are kept in an annotation, because the pods themselves get replaced.
class StartupDeaths {
 public:
  // A job fails after this many consecutive deaths.
  static constexpr int64_t kLimit = 5;
  // A container that runs for this long has started successfully.
  static constexpr Duration kStartupWindow = 2min;

  struct Run {
    // Returns a run of one death, from the `terminated` state of a container.
    static Run Of(const Object& pod, std::string container, JsonView terminated);
    // Returns "container ray of pod x exited with code 1", followed by the last log lines.
    std::string Describe() const;
    // Whether the last death was within kStartupWindow of `now`.
    bool IsRecent(Time now) const;

    int64_t count = 0;
    Time last_death;
    std::string pod;
    std::string container;
    int64_t exit_code = 0;
    std::string reason;
    std::string last_lines;
  };

  explicit StartupDeaths(const Object& cluster);

  // Counts each death once. Containers that ran at the same time count as one death.
  void Observe(const Objects& pods);
  // Returns the annotation's value.
  std::string Serialize() const;

  const std::map<std::string, Run>& runs() const { return runs_; }
  // Returns when the group's backoff ends and new pods may be created.
  Time NextTry(const std::string& group) const;

 private:
  void Count(const Object& pod, const std::string& container, JsonView ending);

  bool provisioned_;
  std::map<std::string, Run> runs_;
};

}  // namespace heliostat
