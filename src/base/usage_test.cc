#include "base/usage.h"

#include <gtest/gtest.h>

namespace heliostat {
namespace {

TEST(Usage, AlignsItsHelpExceptForLongHeadings) {
  const Usage usage{.command = "tool eat",
                    .arguments = "FOOD...",
                    .summary = "Eat things",
                    .parameters = {{{"FOOD"}, "", "What"},
                                   {{"-s", "--speed"}, "N", "How fast"},
                                   {{"--with"}, "fork|spoon|chopsticks|fingers", "How"}},
                    .footer = "Enjoy."};

  EXPECT_EQ(usage.Help(), R"(Eat things.

Usage: tool eat [FLAG...] FOOD...

  FOOD           What
  -s, --speed N  How fast
  --with fork|spoon|chopsticks|fingers
                 How

Enjoy.
)");
}

}  // namespace
}  // namespace heliostat
