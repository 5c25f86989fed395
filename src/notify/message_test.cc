#include "notify/message.h"

#include <gmock/gmock.h>

#include "notify/webhook.h"

namespace heliostat {
namespace {

TEST(SlackMessage, NoTextBecomesAMention) {
  const Json body = SlackJsonOf(
      {.title = "Job j failed", .diagnosis = {.summary = "<!channel> a&b", .remedy = "Mend it"}});
  EXPECT_EQ(JsonView(body)["text"].Text(),
            "Job j failed.\nCause: &lt;!channel&gt; a&amp;b\nRemedy: Mend it");
}

TEST(WebhookUrl, ThePathAndTheQueryAreKeptAsWritten) {
  EXPECT_EQ(WebhookUrl::Parse("\xEF\xBB\xBFhttps://hooks.example/a/b/?sig=%2F\r\n").value().target,
            "/a/b/?sig=%2F");
  EXPECT_EQ(WebhookUrl::Parse("http://hooks.example:81?x").value().target, "/?x");
  EXPECT_EQ(WebhookUrl::Parse("hooks.example/secret").error().message,
            "must be a URL that starts with https:// or http://");
  EXPECT_FALSE(WebhookUrl::Parse("file:///secret"));
}

}  // namespace

}  // namespace heliostat
