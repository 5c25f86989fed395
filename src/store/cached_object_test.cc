#include "store/cached_object.h"

#include <gtest/gtest.h>

namespace heliostat {
namespace {

TEST(CachedObjectTest, ComesBackTheSameWhetherOrNotItsTextDeflates) {
  for (const std::string& text : {std::string("\"é\n\0", 5), std::string(100'000, 'x')}) {
    Json json = JsonObject{{"spec", JsonArray{text, 0.1, INT64_MIN, nullptr, true}}};
    At(json, {"metadata"}) = JsonObject{{"uid", "u"}, {"resourceVersion", "7"}};
    const CachedObject cached{Object(json)};

    cached.Compress();

    EXPECT_EQ(cached.Read().json(), json);
    EXPECT_TRUE(cached.is_compressed());
    EXPECT_EQ(cached.version(), 7);
    EXPECT_TRUE(cached.HasUid("u"));
    cached.Expand();
    EXPECT_FALSE(cached.is_compressed());
    EXPECT_EQ(cached.Read().json(), json);
  }
}

}  // namespace
}  // namespace heliostat
