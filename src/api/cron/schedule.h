#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/time.h"

namespace heliostat {

// The times at which a RayCronJob creates jobs, which are called its ticks.
class Schedule {
 public:
  // Takes five cron fields, a word such as @daily, or @every with a duration. `time_zone` is an
  // IANA name, or empty for this machine's zone. A failure's message has no subject, so that it can
  // follow the name of a field.
  static Result<Schedule> Parse(std::string_view text, std::string time_zone = "");

  // Returns the first tick after `after`, or nothing for a date that never comes. An @every
  // schedule counts its periods from `after`.
  //
  // Where daylight saving skips or repeats an hour, a schedule for every hour follows the real
  // time. Any other has one tick: at the end of the gap, or in the first of the two hours.
  std::optional<Time> Next(Time after) const;
  // Returns the last tick that is after `after`, and not after `now`.
  std::optional<Time> Latest(Time after, Time now) const;

  bool ticks_within_a_minute() const { return period_ && *period_ < 1min; }

 private:
  using Values = std::bitset<60>;

  std::optional<Seconds> period_;  // Only an @every schedule has a period, and no fields.
  Values minutes_;
  Values hours_;
  Values days_;
  Values months_;
  Values weekdays_;
  bool takes_either_day_ = false;  // As in cron, this is set if both day fields are restricted.
  std::string time_zone_;
};

}  // namespace heliostat
