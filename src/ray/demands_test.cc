#include "ray/demands.h"

#include <gtest/gtest.h>

#include "base/json/text.h"

namespace heliostat {
namespace {

TEST(ParseDemands, TakesTasksAndBundlesButNotWhatIsMerelyRequested) {
  const Json demands = ParseDemands(R"(Total Usage:
 0.0/2.0 CPU

From request_resources:
 {'CPU': 99}: 1 from request_resources()
Pending Demands:
 {'CPU': 1, 'GPU': 0.5}: 3+ pending tasks/actors
 {'TPU': 4} * 2, {'CPU': 1, 'GPU': 0.5} * 1 (PACK): 1+ pending placement groups
 {'broken: 1+ pending tasks/actors)");
  EXPECT_EQ(WriteJson(demands), R"([{"CPU":1,"GPU":0.5},{"TPU":4}])");
}

}  // namespace
}  // namespace heliostat
