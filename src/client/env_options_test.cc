#include "client/env_options.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

TEST(ParseEnvFile, ReadsWhatPeopleWrite) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"A=b", "b"},
      {"\uFEFF# first\r\n\r\nA=b c\r\n", "b c"},
      {"export A = b  # why\n", "b"},
      {"A=x=y#z$w\n", "x=y#z$w"},
      {"A=\nB=c", ""},
      {R"(A="one\ntwo \"3\" # four" # five)", "one\ntwo \"3\" # four"},
      {"A='one\r\n\\n ${B}'\r\nB=c", "one\n\\n ${B}"},
      {"A=first\nA=second", "second"},
  };
  for (const auto& [text, value] : cases)
    EXPECT_EQ(ParseEnvFile(text).value().at("A"), value) << text;
}

TEST(ParseEnvFile, NamesTheLineOfAMistakeAndNeverTheValue) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"A='1\n2'\nhunter2\n", "3: expected NAME=VALUE"},
      {"A B=hunter2", "1: expected NAME=VALUE"},
      {"\nA=\"hunter2\n", "2: the value has no closing quote"},
      {"A='hunter'2", "1: there is more text after"},
      {"A=${B}hunter2", "1: ${NAME} is not expanded here"},
      {"\xFF\xFE", "1: this is not UTF-8 text"},
  };
  for (const auto& [text, message] : cases) {
    const std::string outcome = OutcomeOf(ParseEnvFile(text));
    EXPECT_THAT(outcome, testing::StartsWith(Format("Invalid: {}", message)));
    EXPECT_FALSE(outcome.contains("hunter"));
  }
}

}  // namespace
}  // namespace heliostat
