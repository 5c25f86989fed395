#include "code/glob.h"

#include <gtest/gtest.h>

#include "base/testing.h"

namespace heliostat {
namespace {

// tests/local/test_pack.py compares the rest with git itself.
TEST(Glob, ManyStarsDoNotHang) {
  const Glob glob(Repeated("*a", 200) + "*b*");
  EXPECT_FALSE(glob.Matches(Repeated("a", 250)));
  EXPECT_TRUE(glob.Matches(Repeated("a", 250) + "b"));
}

}  // namespace

}  // namespace heliostat
