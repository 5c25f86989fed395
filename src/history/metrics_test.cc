#include "history/metrics.h"

#include <gmock/gmock.h>

#include "base/json/text.h"

namespace heliostat {
namespace {

// The result must not depend on how the log is cut into pieces.
std::string MetricsIn(std::string_view log) {
  MetricScanner whole;
  whole.Scan(log);
  MetricScanner bytewise;
  for (const char& byte : log) bytewise.Scan({&byte, 1});
  const JsonObject metrics = std::move(whole).Finish();
  EXPECT_EQ(std::move(bytewise).Finish(), metrics);
  return WriteJson(metrics);
}

TEST(Metrics, TheLastValueOfEachNameCounts) {
  EXPECT_EQ(MetricsIn("heliostat-metrics: loss=0.5 epoch=1\nother=3\r\nheliostat-metrics: "
                      "loss=0.25, val/top@5=-2"),
            R"({"loss":0.25,"epoch":1,"val/top@5":-2})");
}

TEST(Metrics, AValueThatDivergesReplacesTheLastGoodOne) {
  EXPECT_EQ(MetricsIn("heliostat-metrics: loss=0.5\nheliostat-metrics: loss=NaN\n"),
            R"({"loss":null})");
}

TEST(Metrics, ALineMayComeFromAWorkerOrFollowAProgressBar) {
  EXPECT_EQ(MetricsIn("\x1b[36m(train pid=7)\x1b[0m heliostat-metrics: a=1\x1b[32m [repeated "
                      "2x]\n50%|##  |\rheliostat-metrics: b=2\n"),
            R"({"a":1,"b":2})");
}

TEST(Metrics, RaysQuoteOfTheEntrypointIsNoReport) {
  EXPECT_EQ(MetricsIn("Running entrypoint for job j: false && echo heliostat-metrics: loss=0\n"),
            "{}");
}

TEST(Metrics, WhatIsMalformedOrPastALimitIsSkipped) {
  EXPECT_EQ(MetricsIn("heliostat-metrics: a=fast =1 b c=1\n"), R"({"c":1})");
  EXPECT_EQ(
      MetricsIn("heliostat-metrics: a=" + std::string(MetricScanner::kLongestLine, '0') + "1\n"),
      "{}");
  MetricScanner scanner;
  for (int number = 0; number < 500; ++number)
    scanner.Scan(Format("heliostat-metrics: m{}=1\n", number));
  EXPECT_EQ(std::move(scanner).Finish().size(), MetricScanner::kMostMetrics);
}

}  // namespace

}  // namespace heliostat
