#pragma once

#include <string>
#include <string_view>

#include "base/json/json.h"
#include "net/http/url.h"
#include "net/io_loop.h"

namespace heliostat {

// The address of a webhook. Its path and query are often a secret, so no message quotes them.
struct WebhookUrl {
  static Result<WebhookUrl> Parse(std::string_view text);

  // Follows no redirect. Fails with kUnavailable if trying again may help.
  Async<> Post(IoLoop& loop, const Json& body) const;

  Url server;
  std::string target;
};

}  // namespace heliostat
