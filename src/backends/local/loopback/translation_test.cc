#include "backends/local/loopback/translation.h"

#include <gtest/gtest.h>

namespace heliostat {
namespace {

TEST(Translate, ReplacesOnlyWhatStandsByItself) {
  const StringMap replacements = {{"/data", "/x/data"},
                                  {"/data/inner", "/y/inner"},
                                  {"head-svc", "127.0.0.1"},
                                  {"head-svc:6379", "127.0.0.1:24000"}};
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"/data", "/x/data"},
      {"cat /data/a --out=/data '/data/b'", "cat /x/data/a --out=/x/data '/x/data/b'"},
      {"/bin:/data/inner/lib", "/bin:/y/inner/lib"},
      {"file:///data/a", "file:///x/data/a"},
      {"ray://head-svc:6379 head-svc:63790", "ray://127.0.0.1:24000 127.0.0.1:63790"}};
  for (const auto& [text, translated] : cases) EXPECT_EQ(Translate(text, replacements), translated);
  for (const char* text : {"/database", "/data.txt", "/mnt/data", "./data", "~/data", "s3://data/a",
                           "${HOME}/data", R"("$HOME"/data)", "my-head-svc", "head-svc.other"}) {
    EXPECT_EQ(Translate(text, replacements), text);
  }
}

TEST(WithoutRayStop, LeavesTheRestOfTheCommand) {
  EXPECT_EQ(WithoutRayStop({"/opt/bin/ray", "stop", "-f"}), Strings({"true", "stop", "-f"}));
  EXPECT_EQ(WithoutRayStop({"sh", "-lc", "save;/bin/ray  stop -f && ray stop"}),
            Strings({"sh", "-lc", "save;true -f && true"}));
  for (const char* script : {"ray job stop x", "xray stop", "ray stopper", "stop"}) {
    EXPECT_EQ(WithoutRayStop({script}), Strings({script}));
  }
}

}  // namespace

}  // namespace heliostat
