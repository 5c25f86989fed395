#include "backends/local/gpus.h"

#include <gtest/gtest.h>

namespace heliostat {
namespace {

TEST(ChooseGpus, TakesTheLeastUsedAndRepeatsWhenShort) {
  const Strings devices = {"0", "1", "2"};
  EXPECT_EQ(ChooseGpus(devices, {}, 0), Strings());
  EXPECT_EQ(ChooseGpus(devices, {"0"}, 2), Strings({"1", "2"}));
  EXPECT_EQ(ChooseGpus(devices, {"0", "1", "2", "0"}, 1), Strings({"1"}));
  EXPECT_EQ(ChooseGpus(devices, {}, 4), Strings({"0", "1", "2", "0"}));
  EXPECT_EQ(ChooseGpus({}, {}, 4), Strings());
}

}  // namespace

}  // namespace heliostat
