#include "base/masking.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace heliostat {
namespace {

TEST(Masking, HidesTheCredentialsOfEveryUrl) {
  for (const auto& [text, masked] : StringMap{
           {"psql postgres://me:p@ss@db/x; echo a@b", "psql postgres://***@db/x; echo a@b"},
           {"'https://t@a' https://u@b:1?q=1", "'https://***@a' https://***@b:1?q=1"},
           {"https://example.org/@me ssh://git@host/x", "https://example.org/@me ssh://git@host/x"},
           {"https://a/?to=https://u:p@b", "https://a/?to=https://***@b"},
           {"nats://u:p@a:1,nats://v:q@b:2", "nats://***@a:1,nats://***@b:2"},
           {"://", "://"}}) {
    EXPECT_EQ(MaskUrls(text), masked);
  }
}

}  // namespace
}  // namespace heliostat
