#include "backends/local/memory_queue.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

using testing::HasSubstr;
using testing::Optional;

constexpr int64_t kGi = int64_t{1} << 30U;

ClusterUsage HeadOnly(std::string_view name, int64_t started_pods,
                      std::string_view provisioned = "True") {
  return {Object(FromYaml(
              Format("{{metadata: {{name: {}}}, spec: {{enableInTreeAutoscaling: true}}, "
                     "status: {{conditions: [{{type: RayClusterProvisioned, status: '{}'}}]}}}}",
                     name, provisioned))),
          started_pods};
}

TEST(MemoryQueue, AClusterAloneAlwaysStarts) {
  EXPECT_EQ(ReasonToWait({HeadOnly("a", 0)}, 0, {.limit = 1, .available = 1}), std::nullopt);
}

TEST(MemoryQueue, TheLimitAndWhatIsFreeBothCount) {
  const std::vector<ClusterUsage> clusters = {HeadOnly("a", 1), HeadOnly("b", 0)};
  EXPECT_EQ(ReasonToWait(clusters, 1, {2 * kGi, kGi}), std::nullopt);
  EXPECT_THAT(ReasonToWait(clusters, 1, {(2 * kGi) - 1, kGi}),
              Optional(HasSubstr("raise `memory`")));
  EXPECT_THAT(ReasonToWait(clusters, 1, {9 * kGi, kGi - 1}),
              Optional(HasSubstr("close other programs")));
}

TEST(MemoryQueue, AClusterThatIsStartingHasYetToTakeItsShare) {
  EXPECT_THAT(ReasonToWait({HeadOnly("a", 1, "False"), HeadOnly("b", 0)}, 1, {9 * kGi, kGi}),
              Optional(HasSubstr("in addition to what is used by cluster a")));
}

TEST(MemoryQueue, NobodyOvertakes) {
  EXPECT_THAT(ReasonToWait({HeadOnly("a", 0), HeadOnly("b", 0)}, 1, {9 * kGi, 9 * kGi}),
              Optional(HasSubstr("behind cluster a")));
}

TEST(MemoryQueue, AutoscalingStopsAtAFullMachineButNotBeforeOneWorker) {
  EXPECT_EQ(ReasonToWait({HeadOnly("a", 1)}, 0, {kGi, 0}), std::nullopt);
  EXPECT_EQ(ReasonToWait({HeadOnly("a", 2)}, 0, {kGi, kGi}), std::nullopt);
  EXPECT_THAT(ReasonToWait({HeadOnly("a", 2)}, 0, {kGi, 0}), Optional(HasSubstr("another worker")));
}

}  // namespace

}  // namespace heliostat
