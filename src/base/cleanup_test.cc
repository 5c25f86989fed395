#include "base/cleanup.h"

#include <gtest/gtest.h>

namespace heliostat {
namespace {

TEST(Cleanup, RunsOnceWhenItsScopeIsLeft) {
  int calls = 0;
  {
    const Cleanup cleanup([&] { ++calls; });
    EXPECT_EQ(calls, 0);
  }
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace heliostat
