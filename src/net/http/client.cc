#include "net/http/client.h"

#include "base/async/signal.h"
#include "base/version.h"
#include "net/http/reader.h"

namespace heliostat {
namespace {

constexpr size_t kMaxResponseBodyBytes = size_t{256} << 20U;
constexpr size_t kMaxIdleConnections = 32;
// Shorter than the time after which servers and load balancers commonly hang up.
constexpr Duration kMaxIdleTime = 30s;
// A server that is shutting down may drop both a pooled connection and the next new one.
constexpr int kMaxGetTries = 3;

}  // namespace

struct HttpClient::Connection {
  explicit Connection(StreamPtr opened) : stream(std::move(opened)), reader(*stream) {}

  Async<HttpResponse> RoundTrip(std::string_view request) {
    CO_TRY(co_await stream->Write(request));
    while (true) {
      Result<HttpResponse> head = co_await reader.ReadResponseHead();
      const bool is_interim = head && head->status / 100 == 1 && head->status != 101;
      if (!is_interim) co_return head;
    }
  }

  StreamPtr stream;
  HttpReader reader;
  Time idle_since;
};

HttpClient::HttpClient(EventLoop& loop, Dialer dialer, std::string host, std::string path_prefix)
    : loop_(loop),
      dialer_(std::move(dialer)),
      host_(std::move(host)),
      path_prefix_(std::move(path_prefix)) {}

HttpClient::~HttpClient() = default;

std::unique_ptr<HttpClient::Connection> HttpClient::TakeIdle() {
  while (!idle_.empty()) {
    std::unique_ptr<Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    if (loop_.Now() - connection->idle_since < kMaxIdleTime && connection->stream->IsIdle()) {
      return connection;
    }
  }
  return nullptr;
}

Async<HttpResponse> HttpClient::Send(HttpRequest request, BodySink sink) {
  const std::optional<Duration> limit = request.time_limit;
  Async<HttpResponse> transfer = Transfer(std::move(request), std::move(sink));
  return limit ? WithTimeout(loop_, *limit, std::move(transfer)) : std::move(transfer);
}

Async<HttpResponse> HttpClient::Transfer(HttpRequest request, BodySink sink) {
  request.target.insert(0, path_prefix_);
  if (request.headers.Get("Host").empty()) request.headers.Add("Host", host_);
  if (request.headers.Get("User-Agent").empty()) {
    request.headers.Add("User-Agent", Format("heliostat/{}", kVersion));
  }
  CO_TRY_ASSIGN(const std::string text, Serialize(request));

  std::unique_ptr<Connection> connection = TakeIdle();
  Result<HttpResponse> response;
  for (int tries = 1;; ++tries) {
    if (!connection) {
      CO_TRY_ASSIGN(StreamPtr stream, co_await dialer_());
      connection = std::make_unique<Connection>(std::move(stream));
    }
    response = co_await connection->RoundTrip(text);
    // Only a GET is safe to repeat.
    if (response || request.method != "GET" || tries == kMaxGetTries) break;
    connection.reset();
  }
  if (!response) co_return Fail(Code::kUnavailable, "{}", response.error().message);

  // The parser would wait for a body after a HEAD response, so the connection is not reused.
  if (request.method == "HEAD") co_return response;
  if (sink && response->ok()) {
    CO_TRY(co_await connection->reader.ReadBody(sink));
  } else {
    Result<std::string> body = co_await connection->reader.ReadWholeBody(kMaxResponseBodyBytes);
    // Never kInvalid, which would say that the request was not carried out.
    if (!body) co_return Fail(Code::kUnavailable, "{}", body.error().message);
    response->body = *std::move(body);
  }
  // Leftover bytes would be mistaken for the response to the next request.
  const bool is_drained = connection->reader.TakeUnread().empty();
  if (is_drained && connection->reader.keep_alive() && idle_.size() < kMaxIdleConnections) {
    connection->idle_since = loop_.Now();
    idle_.push_back(std::move(connection));
  }
  co_return response;
}

}  // namespace heliostat
