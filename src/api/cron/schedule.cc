#include "api/cron/schedule.h"

#include <absl/time/time.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace heliostat {
namespace {

struct CronField {
  std::string_view name;
  int64_t least;
  int64_t most;
  std::string_view words;  // These stand for the values from `least` on.
};

constexpr auto kCronFields = std::to_array<CronField>({
    {"minute", 0, 59},
    {"hour", 0, 23},
    {"day of the month", 1, 31},
    {"month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"},
    {"day of the week", 0, 6, "sun mon tue wed thu fri sat"},
});

Result<int64_t> ParseCronValue(const CronField& field, std::string_view text) {
  const Strings words = Words(field.words);
  const auto word = std::ranges::find(words, Lower(text));
  const int64_t value =
      word == words.end() ? ParseInt(text).value_or(-1) : field.least + (word - words.begin());
  if (value >= field.least && value <= field.most) return value;
  return Fail(Code::kInvalid, "has \"{}\" for the {}, which must be from {} to {}{}", text,
              field.name, field.least, field.most,
              words.empty() ? "" : Format(", or from {} to {}", words.front(), words.back()));
}

struct CronValues {
  std::bitset<60> values;
  bool is_unrestricted = false;
};

// Parses a list of "*", "N" and "N-M", each of which may end in "/STEP". "N/STEP" runs to the end.
Result<CronValues> ParseCronField(const CronField& field, std::string_view text) {
  CronValues parsed;
  for (const std::string& item : Split(text, ',')) {
    if (item.empty() && text.find_first_not_of(',') != std::string_view::npos) continue;
    const auto [range, step_text, has_step] = Cut(item, "/");
    const int64_t step = has_step ? ParseInt(step_text).value_or(0) : 1;
    if (step < 1)
      return Fail(Code::kInvalid, "has the step \"{}\" for the {}, which must be a number above 0",
                  step_text, field.name);
    int64_t first = field.least;
    int64_t last = field.most;
    if (range == "*" || range == "?") {
      parsed.is_unrestricted |= step == 1;
    } else {
      const Halves ends = Cut(range, "-");
      TRY_ASSIGN(first, ParseCronValue(field, ends.before));
      if (ends.found || !has_step) {
        TRY_ASSIGN(last, ParseCronValue(field, ends.found ? ends.after : ends.before));
      }
    }
    if (first > last)
      return Fail(Code::kInvalid, "has the range \"{}\" for the {}, which ends before it starts",
                  range, field.name);
    for (int64_t value = first; value <= last; ++value)
      parsed.values[value] = parsed.values[value] || (value - first) % step == 0;
  }
  return parsed;
}

std::optional<absl::TimeZone> LoadZone(const std::string& name) {
  if (name.empty() || name == "Local") return absl::LocalTimeZone();
  // The library would also open a path, and user text must not choose a file.
  const bool is_name = !name.starts_with('/') && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/_+-").contains(static_cast<char>(c));
  });
  absl::TimeZone zone;
  return is_name && absl::LoadTimeZone(name, &zone) ? std::optional(zone) : std::nullopt;
}

}  // namespace

Result<Schedule> Schedule::Parse(std::string_view text, std::string time_zone) {
  static const StringMap kWords = {{"@yearly", "0 0 1 1 *"},  {"@annually", "0 0 1 1 *"},
                                   {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
                                   {"@daily", "0 0 * * *"},   {"@midnight", "0 0 * * *"},
                                   {"@hourly", "0 * * * *"}};
  if (!LoadZone(time_zone)) {
    return Fail(
        Code::kNotFound,
        "\"{}\" is not a time zone in /usr/share/zoneinfo; give an IANA name such as Europe/Berlin",
        time_zone);
  }
  if (text.contains("TZ"))
    return Fail(Code::kInvalid, "must not name a time zone; use spec.timeZone");

  Schedule schedule;
  Strings words = Words(text);
  if (!words.empty() && words[0] == "@every") {
    const std::optional<Duration> period =
        words.size() == 2 && !ParseDouble(words[1]) ? ParseDuration(words[1]) : std::nullopt;
    if (!period) return Fail(Code::kInvalid, "needs one duration after @every, such as 90m");
    schedule.period_ = std::max(std::chrono::floor<Seconds>(*period), 1s);
    return schedule;
  }
  if (words.size() == 1 && kWords.contains(words[0])) words = Words(kWords.at(words[0]));
  if (words.size() != kCronFields.size()) {
    return Fail(Code::kInvalid,
                "must have five fields (minute, hour, day of the month, month, day of the week), "
                "or be @hourly, @daily, @weekly, @monthly, @yearly or @every with a duration");
  }

  std::array<CronValues, kCronFields.size()> fields;
  for (size_t index = 0; index < fields.size(); ++index) {
    TRY_ASSIGN(fields[index], ParseCronField(kCronFields[index], words[index]));
  }
  const auto& [minutes, hours, days, months, weekdays] = fields;
  schedule.minutes_ = minutes.values;
  schedule.hours_ = hours.values;
  schedule.days_ = days.values;
  schedule.months_ = months.values;
  schedule.weekdays_ = weekdays.values;
  schedule.takes_either_day_ = !days.is_unrestricted && !weekdays.is_unrestricted;
  schedule.time_zone_ = std::move(time_zone);
  return schedule;
}

std::optional<Time> Schedule::Next(Time after) const {
  if (period_) return std::chrono::floor<Seconds>(after) + *period_;
  const absl::TimeZone zone = LoadZone(time_zone_).value_or(absl::UTCTimeZone());
  const absl::Time since = absl::FromUnixMillis(after.time_since_epoch().count());
  const auto is_on = [this](absl::CivilDay day) {
    const bool by_date = days_[day.day()];
    const bool by_weekday = weekdays_[(static_cast<size_t>(absl::GetWeekday(day)) + 1) % 7];
    return months_[day.month()] &&
           (takes_either_day_ ? by_date || by_weekday : by_date && by_weekday);
  };

  // If the clocks are about to go back, earlier times of the day are still to come a second time.
  absl::CivilMinute minute(
      std::min(zone.At(since).cs, zone.At(since + absl::Hours(24)).cs - 24 * 3600));
  // 29 February can be eight years away.
  const absl::CivilMinute end(minute.year() + 9, 1, 1, 0, 0);
  const bool follows_real_time = hours_.count() == 24;
  absl::Time repeat = absl::InfiniteFuture();
  for (; minute < end; ++minute) {
    if (!is_on(absl::CivilDay(minute))) {
      minute = absl::CivilMinute(absl::CivilDay(minute) + 1) - 1;
    } else if (hours_[minute.hour()] && minutes_[minute.minute()]) {
      const absl::TimeZone::TimeInfo at = zone.At(absl::CivilSecond(minute));
      const bool is_skipped = at.kind == absl::TimeZone::TimeInfo::SKIPPED;
      if (is_skipped && follows_real_time) continue;
      if (const absl::Time first = is_skipped ? at.trans : at.pre; first > since)
        return Time(Duration(absl::ToUnixMillis(std::min(first, repeat))));
      if (follows_real_time && at.post > since) repeat = std::min(repeat, at.post);
    }
  }
  return std::nullopt;
}

std::optional<Time> Schedule::Latest(Time after, Time now) const {
  const std::optional<Time> first = Next(after);
  if (!first || *first > now) return std::nullopt;
  if (period_) return *first + (now - *first) / *period_ * *period_;

  // A binary search, since there may be years of missed ticks.
  Time latest = *first;
  for (Time no_tick_after = now; no_tick_after - latest >= 1s;) {
    const Time middle = latest + (no_tick_after - latest) / 2;
    if (const std::optional<Time> tick = Next(middle); tick && *tick <= now) {
      latest = *tick;
    } else {
      no_tick_after = middle;
    }
  }
  return latest;
}

}  // namespace heliostat
