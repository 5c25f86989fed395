#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "api/core/object.h"

namespace heliostat {

// The last lines of a log, without the colours that Ray prints even into a file.
std::string LogTail(std::string_view log);

// For each group of a cluster, its current run of containers that died soon after they started.
// It is kept in an annotation, because the pods themselves get replaced.
class StartupDeaths {
 public:
  // This many end a job.
  static constexpr int64_t kLimit = 5;
  // A container that lasted this long did start.
  static constexpr Duration kStartupWindow = 2min;

  struct Run {
    // Returns a run of one death, from the `terminated` state of a container.
    static Run Of(const Object& pod, std::string container, JsonView terminated);
    // "container ray of pod x exited with code 1", and its last lines.
    std::string Describe() const;
    // Whether the trouble may still be going on.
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

  // Counts each death once, and pods that die side by side as one.
  void Observe(const Objects& pods);
  // The value for the annotation.
  std::string Serialize() const;

  const std::map<std::string, Run>& runs() const { return runs_; }
  // When the group may be given new pods.
  Time NextTry(const std::string& group) const;

 private:
  void Count(const Object& pod, const std::string& container, JsonView ending);

  bool provisioned_;
  std::map<std::string, Run> runs_;
};

}  // namespace heliostat
