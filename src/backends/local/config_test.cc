#include "backends/local/config.h"

#include <gmock/gmock.h>

#include "base/testing.h"

namespace heliostat {
namespace {

class ConfigTest : public testing::Test {
 protected:
  Result<LocalConfig> Load(std::string_view text) {
    CHECK(WriteFile(home_.config(), text).has_value());
    return LocalConfig::LoadOrLastGood(home_,
                                       [this](const std::string& warning) { warning_ = warning; });
  }

  ScratchFolder folder_;
  Home home_{folder_.path(), folder_ / "config.yaml"};
  std::string warning_;
};

TEST_F(ConfigTest, IsReadAsPeopleSaveIt) {
  const Result<LocalConfig> config = Load(
      "\xEF\xBB\xBFimages:\r\n- {match: 'a/*', python: env}\r\nmemory: 2Gi\r\nretention: {age: "
      "2d}\r\n");
  ASSERT_EQ(OutcomeOf(config), "ok");
  EXPECT_TRUE(config->images.at(0).Matches("a/b/c:1"));
  EXPECT_EQ(config->images.at(0).python, folder_ / "env");
  EXPECT_EQ(config->memory_bytes, int64_t{2} << 30U);
  EXPECT_EQ(config->retention.age, 48h);
}

TEST_F(ConfigTest, AMistakeIsPointedAt) {
  EXPECT_THAT(OutcomeOf(Load("claims: {}\nretension: {}")),
              testing::HasSubstr("config.yaml:2:1: retension: unknown field"));
  for (const char* text : {"retention: {age: 30}", "retention: {age: '30'}"}) {
    EXPECT_THAT(OutcomeOf(Load(text)),
                testing::HasSubstr("retention.age: must be a time with its unit"));
  }
}

TEST_F(ConfigTest, ABadEditKeepsTheLastGoodSettings) {
  ASSERT_EQ(OutcomeOf(Load("memory: 100")), "ok");
  EXPECT_EQ(Load("memory: [").value_or(LocalConfig()).memory_bytes, 100);
  EXPECT_THAT(warning_, testing::EndsWith("keeping the last good settings"));
}

}  // namespace

}  // namespace heliostat
