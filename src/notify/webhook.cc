#include "notify/webhook.h"

#include "base/encoding.h"
#include "base/json/text.h"
#include "base/os/process.h"
#include "net/dial.h"
#include "net/http/client.h"
#include "net/tls/tls.h"

namespace heliostat {

Result<WebhookUrl> WebhookUrl::Parse(std::string_view text) {
  text = Trim(WithoutByteOrderMark(text));
  const Halves halves = Cut(text, "://");
  const size_t server_end =
      std::min(text.find_first_of("/?", halves.before.size() + 3), text.size());
  const Result<Url> server = Url::Parse(text.substr(0, server_end));
  if (!halves.found || !server || Words(text).size() != 1)
    return Fail(Code::kInvalid, "must be a URL that starts with https:// or http://");
  const std::string_view target = text.substr(server_end);
  return WebhookUrl{*server, Format("{}{}", target.starts_with('/') ? "" : "/", target)};
}

Async<> WebhookUrl::Post(IoLoop& loop, const Json& body) const {
  CO_TRY_ASSIGN(const TlsClient tls, TlsClient::Create({}));
  CO_TRY_ASSIGN(const std::optional<Url> proxy, ChooseProxy(server, CurrentEnvironment()));
  HttpClient client(loop, [&] { return Dial(loop, server, tls, proxy); }, server.Authority());
  HttpRequest request{.method = "POST",
                      .target = target,
                      .headers = {{"Content-Type", "application/json"}},
                      .body = WriteJson(body),
                      .time_limit = 15s};
  if (!server.credentials.empty())
    request.headers.Add("Authorization", "Basic " + Base64(server.credentials));
  const Result<HttpResponse> response = co_await client.Send(std::move(request));
  if (!response)
    co_return Fail(Code::kUnavailable, "{}: {}", server.host, response.error().message);
  if (response->ok()) co_return {};
  const int status = response->status;
  const bool may_pass = status >= 500 || status == 408 || status == 429;
  co_return Fail(may_pass ? Code::kUnavailable : Code::kInvalid, "{} answered with HTTP {}",
                 server.host, status);
}

}  // namespace heliostat
