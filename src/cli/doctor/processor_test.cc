#include "cli/doctor/processor.h"

#include <gmock/gmock.h>

namespace heliostat {
namespace {

using testing::HasSubstr;

// "+N" stands for that many zeros.
std::string Bytes(std::string_view hex) {
  std::string bytes;
  for (const std::string& word : Words(hex)) {
    if (word.starts_with('+')) {
      bytes.append(static_cast<size_t>(ParseInt(word.substr(1)).value_or(0)), '\0');
      continue;
    }
    for (size_t i = 0; i < word.size(); i += 2)
      bytes += static_cast<char>(ParseInt(word.substr(i, 2), 16).value_or(0));
  }
  return bytes;
}

TEST(Processor, IsReadFromHeaders) {
  const std::vector<std::pair<std::string_view, Strings>> cases = {
      {"7f454c46 0201 +12 3e00", {"x86_64"}},
      {"7f454c46 0201 +12 b700", {"arm64"}},
      {"7f454c46 0101 +12 0300", {"x86"}},
      {"7f454c46 0202 +12 0016", {"s390x"}},
      {"7f454c46 0201 +12 0800", {"processor 8"}},
      {"cffaedfe 07000001", {"x86_64"}},
      {"cffaedfe 0c000001", {"arm64"}},
      {"cefaedfe 07000000", {"x86"}},
      {"cafebabe 00000002 01000007 +16 0100000c +16", {"x86_64", "arm64"}},
      {"cafebabf 00000002 01000007 +28 0100000c +28", {"x86_64", "arm64"}},
      // Cut short.
      {"cafebabe 00000002 01000007 +16 0100", {"x86_64"}},
      {"7f454c46 0201 +12 3e", {}},
      {"cffaedfe", {}},
      {"", {}},
      // A Java class, and a script.
      {"cafebabe 00000034 01000007 +16", {}},
      {"23212f62696e2f7368", {}},
  };
  for (const auto& [hex, expected] : cases) EXPECT_EQ(ProcessorsOf(Bytes(hex)), expected) << hex;
}

TEST(Processor, MustBeTheMachines) {
  struct Case {
    std::string_view python;
    std::string_view raylet;
    Health health;
    std::string_view message;
    std::string_view fix;
  };
  const std::vector<Case> cases = {
      {"arm64", "arm64", Health::kOk, "arm64, like python, raylet"},
      {"x86_64 arm64", "arm64", Health::kOk, "arm64, like python, raylet"},
      {"arm64", "", Health::kOk, "arm64, like python"},
      {"x86_64", "x86_64", Health::kProblem,
       "this machine is arm64, but python is for x86_64, raylet is for x86_64",
       "a Python built for arm64"},
      {"x86_64 arm64", "x86_64", Health::kProblem,
       "this machine is arm64, but raylet is for x86_64", "--force-reinstall"},
      {"", "", Health::kWarning, "cannot tell whether python is for arm64", "--python"},
  };
  for (const Case& each : cases) {
    const CheckResult found =
        JudgeProcessors("arm64", {"python", Words(each.python)}, {{"raylet", Words(each.raylet)}});
    EXPECT_EQ(found.health, each.health) << each.message;
    EXPECT_EQ(found.message, each.message);
    EXPECT_THAT(found.fix, HasSubstr(std::string(each.fix)));
  }
}

}  // namespace
}  // namespace heliostat
