#pragma once

#include <functional>

#include "base/async/task_group.h"
#include "net/http/http.h"
#include "net/http/reader.h"
#include "net/stream.h"
#include "net/tls/tls.h"

namespace heliostat {

// One request, and the methods that respond to it. A handler must respond exactly once.
class Exchange {
 public:
  using BodyWriter = std::function<Async<>(std::string_view)>;

  Exchange(EventLoop& loop, Stream& stream, HttpReader& reader, HttpRequest request)
      : loop_(loop), stream_(stream), reader_(reader), request_(std::move(request)) {}

  HttpRequest& request() { return request_; }

  Task<> Respond(HttpResponse response);
  Task<> RespondText(int status, std::string text);
  // Sends the body as `produce` writes it. `produce` is cancelled if the client leaves. If it
  // fails, the client sees that the body was cut short.
  Task<> RespondChunked(HttpResponse head, std::function<Async<>(const BodyWriter&)> produce);
  // Passes the request to `server`, and relays whatever follows, a WebSocket included.
  Task<> Forward(Stream& server);

  // Answers 101, and from then on relays raw bytes to and from `server`.
  Task<> SwitchTo(Stream& server);

  // Returns when the client disconnects. A long poll can Race this against its wait.
  Task<> AwaitHangUp();

  bool reusable() const { return reusable_; }

 private:
  EventLoop& loop_;
  Stream& stream_;
  HttpReader& reader_;
  HttpRequest request_;
  bool reusable_ = false;
};

HttpResponse TextResponse(int status, std::string text);

// Serves until it is destroyed.
class HttpServer {
 public:
  struct Options {
    std::function<Task<>(Exchange&)> handle;
    // Sees each new connection, which is closed unless this returns true.
    std::function<bool(const Fd&)> admit;
    // Sees a request before its body is read, and may refuse it with a response.
    std::function<std::optional<HttpResponse>(const HttpRequest&)> screen;
    // Builds the server's own error responses. `target` is empty if no headers have been read.
    std::function<HttpResponse(int status, std::string reason, std::string_view target)> refusal =
        [](int status, std::string reason, std::string_view /*target*/) {
          return TextResponse(status, std::move(reason));
        };
    size_t max_connections = SIZE_MAX;
    Duration head_limit = 120s;  // Includes the idle time between two requests.
    size_t max_body_bytes = size_t{1} << 20U;
    // A body is refused if fewer than `least_body_progress` bytes arrive in one such period.
    Duration body_idle_limit = 30s;
    uint64_t least_body_progress = 1;
    std::optional<TlsServer> tls;  // If unset, the server speaks plain HTTP.
    Duration handshake_limit = 10s;
  };

  HttpServer(IoLoop& loop, Fd listener, Options options);

  // Applies to new connections only.
  void UseTls(TlsServer tls) { options_.tls = std::move(tls); }

  size_t connections() const { return connections_.size(); }

 private:
  Task<> AcceptAll();
  Task<> HandshakeAndServe(StreamPtr stream);
  Task<> ServeConnection(StreamPtr stream);
  // Returns nullopt if the body arrives too slowly.
  Task<std::optional<Result<std::string>>> ReadBody(HttpReader& reader);

  IoLoop& loop_;
  Descriptor listener_;
  Options options_;
  TaskGroup connections_;
  TaskGroup acceptor_;
};

}  // namespace heliostat
