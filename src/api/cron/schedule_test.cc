#include "api/cron/schedule.h"

#include <gtest/gtest.h>

#include "base/testing.h"

namespace heliostat {
namespace {

// Lists the ticks that follow `after`, in UTC.
std::string Ticks(std::string_view text, std::string_view after, int count,
                  std::string zone = "UTC") {
  const Schedule schedule = Schedule::Parse(text, std::move(zone)).value();
  Strings ticks;
  std::optional<Time> tick = ParseTime(Format("{}:00Z", after));
  while (std::ssize(ticks) < count && (tick = schedule.Next(*tick)))
    ticks.push_back(FormatTime(*tick).substr(0, 16));
  return Join(ticks, " ");
}

TEST(Schedule, ReadsWhatKubeRayReads) {
  // 1 January 2027 is a Friday.
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"*/20 * * * *", "2027-01-01T00:20 2027-01-01T00:40"},
      {" 5,10-11  3\t* * ?\n", "2027-01-01T03:05 2027-01-01T03:10"},
      {"50/7 0 * * *", "2027-01-01T00:50 2027-01-01T00:57"},
      {"0 9 * FEB-mar Mon", "2027-02-01T09:00 2027-02-08T09:00"},
      {"0 0 5 * sun", "2027-01-03T00:00 2027-01-05T00:00"},
      {"0 0 */10 * sat", "2027-01-02T00:00 2027-01-09T00:00"},
      {"0 0 31 * *", "2027-01-31T00:00 2027-03-31T00:00"},
      {"0 0 29 2 *", "2028-02-29T00:00 2032-02-29T00:00"},
      {"0 0 30 2 *", ""},
      {"@weekly", "2027-01-03T00:00 2027-01-10T00:00"},
      {"@every 1h30m", "2027-01-01T01:30 2027-01-01T03:00"},
  };
  for (const auto& [text, ticks] : cases)
    EXPECT_EQ(Ticks(text, "2027-01-01T00:00", 2), ticks) << text;
}

TEST(Schedule, NamesWhatIsWrong) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"", "must have five fields"},
      {"0 0 * * * *", "must have five fields"},
      {"@reboot", "must have five fields"},
      {"60 * * * *", R"(has "60" for the minute, which must be from 0 to 59)"},
      {"* * 0 * *", R"(has "0" for the day of the month)"},
      {"* * * * 7",
       R"(has "7" for the day of the week, which must be from 0 to 6, or from sun to sat)"},
      {", * * * *", R"(has "" for the minute)"},
      {"*/0 * * * *", R"(has the step "0" for the minute)"},
      {"* 22-2 * * *", R"(has the range "22-2" for the hour, which ends before it starts)"},
      {"CRON_TZ=UTC 0 0 * * *", "must not name a time zone"},
      {"@every 5", "needs one duration"},
  };
  for (const auto& [text, message] : cases)
    EXPECT_TRUE(OutcomeOf(Schedule::Parse(text)).starts_with(Format("Invalid: {}", message)))
        << text;
  for (const char* zone :
       {"Mars/Olympus", "Europe", "/usr/share/zoneinfo/UTC", "../zoneinfo/UTC", "libc:UTC"})
    EXPECT_TRUE(FailedWith(Schedule::Parse("@daily", zone), Code::kNotFound)) << zone;
}

// In 2027, Berlin skips 02:00 to 03:00 on 28 March, and repeats that hour on 31 October.
TEST(Schedule, ATimeOfDayHasOneTickWhenTheClocksChange) {
  EXPECT_EQ(Ticks("30 2 * * *", "2027-03-27T00:00", 3, "Europe/Berlin"),
            "2027-03-27T01:30 2027-03-28T01:00 2027-03-29T00:30");
  EXPECT_EQ(Ticks("*/20 2 * * *", "2027-03-28T00:00", 2, "Europe/Berlin"),
            "2027-03-28T01:00 2027-03-29T00:00");
  EXPECT_EQ(Ticks("30 2 * * *", "2027-10-30T00:00", 3, "Europe/Berlin"),
            "2027-10-30T00:30 2027-10-31T00:30 2027-11-01T01:30");
  // Santiago has no midnight on 5 September.
  EXPECT_EQ(Ticks("@daily", "2027-09-04T12:00", 2, "America/Santiago"),
            "2027-09-05T04:00 2027-09-06T03:00");
}

TEST(Schedule, EveryHourFollowsTheRealTimeWhenTheClocksChange) {
  EXPECT_EQ(Ticks("30 * * * *", "2027-03-28T00:00", 3, "Europe/Berlin"),
            "2027-03-28T00:30 2027-03-28T01:30 2027-03-28T02:30");
  EXPECT_EQ(Ticks("0,30 * * * *", "2027-10-30T23:45", 5, "Europe/Berlin"),
            "2027-10-31T00:00 2027-10-31T00:30 2027-10-31T01:00 2027-10-31T01:30 2027-10-31T02:00");
}

TEST(Schedule, FindsTheLatestOfYearsOfMissedTicks) {
  const auto latest = [](std::string_view text, std::string_view now) {
    const auto tick = Schedule::Parse(text, "Asia/Kolkata")
                          ->Latest(*ParseTime("2020-01-01T00:00:07Z"), *ParseTime(now));
    return tick ? FormatTime(*tick) : "none";
  };
  EXPECT_EQ(latest("* * * * *", "2027-01-01T10:11:59Z"), "2027-01-01T10:11:00Z");
  EXPECT_EQ(latest("@daily", "2027-01-01T18:30:00Z"), "2027-01-01T18:30:00Z");
  EXPECT_EQ(latest("@daily", "2027-01-01T18:29:59Z"), "2026-12-31T18:30:00Z");
  EXPECT_EQ(latest("@every 20s", "2027-01-01T00:00:26Z"), "2027-01-01T00:00:07Z");
  EXPECT_EQ(latest("@yearly", "2020-06-01T00:00:00Z"), "none");
}

}  // namespace

}  // namespace heliostat
