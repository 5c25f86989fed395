#include <gmock/gmock.h>

#include "base/testing.h"
#include "http_api/kuberay/messages.h"

namespace heliostat {
namespace {

TEST(SubmissionMessageTest, ALogEndsOnAWholeCharacter) {
  EXPECT_EQ(WholeCharacters("a\xE2\x82"), "a");
  EXPECT_EQ(WholeCharacters("a\xF0"), "a");
  EXPECT_EQ(WholeCharacters("a\xE2\x82\xAC"), "a\xE2\x82\xAC");
  EXPECT_EQ(WholeCharacters("a\x82"), "a\x82");
}

TEST(SubmissionMessageTest, ResourcesBecomeNumbers) {
  const Json request =
      ToRayRequest(FromYaml("{entrypoint: ls, entrypointResources: {disk: '1.5'}}"))
          .value_or(Json());
  EXPECT_EQ(JsonView(request)["entrypoint_resources"]["disk"].Number(), 1.5);
  EXPECT_EQ(OutcomeOf(ToRayRequest(FromYaml("{entrypoint: ls, entrypointResources: {disk: big}}"))),
            "Invalid: entrypointResources.disk: must be a number");
}

}  // namespace

}  // namespace heliostat
