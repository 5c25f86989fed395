#include "cli/completion.h"

#include <gtest/gtest.h>

#include "cli/commands/commands.h"

namespace heliostat {
namespace {

TEST(Completion, OffersCommandsFlagsChoicesAndNames) {
  const struct {
    const char* line;
    const char* offered;
    const char* asked = "";
  } cases[] = {
      {"r", "run rerun resume rollback render"},
      {"-n x lo", "logs"},
      {"help wh", "why"},
      {"run --wor", "--working-dir --workers"},
      {"submit --no", "--no-wait"},
      {"get -o ", "json yaml wide name csv"},
      {"get --output=j", "--output=json"},
      {"get -A c", "cronjobs clusters"},
      {"get pods a", "apple", "get pods --output=name"},
      {"--context=c logs -f -n x ", "apple pear", "get jobs --output=name --context=c -n x"},
      {"scale p", "pear", "get clusters --output=name"},
      {"logs apple ", ""},
      {"run ", ""},
      {"run --name ", ""},
      {"submit --working-dir ", ""},
      {"run -- python --wor", ""},
      {"nonsense --", ""},
  };
  for (const auto& [line, offered, asked] : cases) {
    std::string question;
    const Strings found =
        Complete(DescribeAll(Commands()), Split(line, ' '), [&](const auto& words) {
          question = Join(words, " ");
          return "kind/apple\nkind/pear\n";
        });
    EXPECT_EQ(Join(found, " "), offered) << line;
    EXPECT_EQ(question, asked) << line;
  }
}

}  // namespace
}  // namespace heliostat
