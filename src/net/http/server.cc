#include "net/http/server.h"

#include "base/async/signal.h"
#include "net/socket.h"

namespace heliostat {
namespace {

Task<> AwaitClose(Stream& stream) { std::ignore = co_await ReadToEnd(stream, 0); }

Async<> WriteResponse(Stream& stream, HttpResponse response, bool with_body) {
  response.headers.Set("Content-Length", std::to_string(response.body.size()));
  CO_TRY_ASSIGN(std::string text, SerializeHead(response));
  if (with_body) text += response.body;
  co_return co_await stream.Write(text);
}

// Responds, then drains the socket: closing with unread bytes sends a reset and loses the response.
Task<> Refuse(EventLoop& loop, Stream& stream, HttpResponse response) {
  response.headers.Set("Connection", "close");
  if (co_await WriteResponse(stream, std::move(response), true)) {
    co_await Race(loop, AwaitClose(stream), loop.Sleep(1s));
  }
}

}  // namespace

HttpResponse TextResponse(int status, std::string text) {
  return {status,
          {{"Content-Type", "text/plain; charset=utf-8"}, {"X-Content-Type-Options", "nosniff"}},
          std::move(text)};
}

Task<> Exchange::Respond(HttpResponse response) {
  const bool with_body = request_.method != "HEAD";
  reusable_ =
      co_await WriteResponse(stream_, std::move(response), with_body) && reader_.keep_alive();
}

Task<> Exchange::RespondText(int status, std::string text) {
  return Respond(TextResponse(status, std::move(text)));
}

Task<> Exchange::RespondChunked(HttpResponse head,
                                std::function<Async<>(const BodyWriter&)> produce) {
  head.headers.Set("Transfer-Encoding", "chunked");
  head.headers.Set("Connection", "close");
  const Result<std::string> text = SerializeHead(head);
  if (!text || !co_await stream_.Write(*text)) co_return;
  const BodyWriter write = [this](std::string_view bytes) -> Async<> {
    if (bytes.empty()) co_return {};
    co_return co_await stream_.Write(Format("{:x}\r\n{}\r\n", bytes.size(), bytes));
  };
  // The final chunk is sent only if `produce` succeeds, so that the client can detect truncation.
  const auto write_all = [&]() -> Task<> {
    if (co_await produce(write)) std::ignore = co_await stream_.Write("0\r\n\r\n");
  };
  co_await Race(loop_, write_all(), AwaitClose(stream_));
}

Task<> Exchange::AwaitHangUp() { return AwaitClose(stream_); }

Task<> Exchange::Forward(Stream& server) {
  if (request_.headers.Get("Upgrade").empty()) request_.headers.Set("Connection", "close");
  request_.headers.Remove("Expect");
  const Result<std::string> text = Serialize(request_);
  if (text && co_await server.Write(*text + reader_.TakeUnread())) {
    co_await Splice(loop_, stream_, server);
  }
}

Task<> Exchange::SwitchTo(Stream& server) {
  if (co_await stream_.Write(
          "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n")) {
    co_await Splice(loop_, stream_, server);
  }
}

HttpServer::HttpServer(IoLoop& loop, Fd listener, Options options)
    : loop_(loop), listener_(loop, std::move(listener)), options_(std::move(options)) {
  acceptor_.Spawn(AcceptAll());
}

Task<> HttpServer::AcceptAll() {
  co_await loop_.Sleep(0ms);  // The server's owner may still be under construction.
  while (true) {
    Fd client = co_await Accept(loop_, listener_);
    if (!options_.admit || options_.admit(client))
      connections_.Spawn(HandshakeAndServe(OpenStream(loop_, std::move(client))));
  }
}

Task<> HttpServer::HandshakeAndServe(StreamPtr stream) {
  if (options_.tls) {
    Result<StreamPtr> secured = co_await WithTimeout(loop_, options_.handshake_limit,
                                                     options_.tls->Secure(std::move(stream)));
    if (!secured) co_return;
    stream = *std::move(secured);
  }
  if (connections_.size() > options_.max_connections) {
    const std::string reason = Format("there are {} connections already", options_.max_connections);
    co_return co_await Refuse(loop_, *stream, options_.refusal(503, reason, ""));
  }
  co_await ServeConnection(std::move(stream));
}

Task<std::optional<Result<std::string>>> HttpServer::ReadBody(HttpReader& reader) {
  std::optional<Result<std::string>> body;
  const auto read = [&]() -> Task<> {
    body.emplace(co_await reader.ReadWholeBody(options_.max_body_bytes));
  };
  const auto await_stall = [&]() -> Task<> {
    for (uint64_t wanted = 0; reader.bytes_read() >= wanted;) {
      wanted = reader.bytes_read() + options_.least_body_progress;
      co_await loop_.Sleep(options_.body_idle_limit);
    }
  };
  co_await Race(loop_, read(), await_stall());
  co_return body;
}

Task<> HttpServer::ServeConnection(StreamPtr stream) {
  HttpReader reader(*stream);
  while (true) {
    Result<HttpRequest> request =
        co_await WithTimeout(loop_, options_.head_limit, reader.ReadRequestHead());
    if (FailedWith(request, Code::kInvalid)) {
      co_await Refuse(loop_, *stream, options_.refusal(400, request.error().message, ""));
    }
    if (!request) co_return;
    if (std::optional<HttpResponse> refusal =
            options_.screen ? options_.screen(*request) : std::nullopt) {
      co_return co_await Refuse(loop_, *stream, *std::move(refusal));
    }
    if (Lower(request->headers.Get("Expect")) == "100-continue") {
      std::ignore = co_await stream->Write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    std::optional<Result<std::string>> body = co_await ReadBody(reader);
    if (!body) {
      co_return co_await Refuse(
          loop_, *stream, options_.refusal(408, "the body stopped arriving", request->target));
    }
    if (!*body) {
      const int status = reader.over_limit() ? 413 : 400;
      co_return co_await Refuse(loop_, *stream,
                                options_.refusal(status, body->error().message, request->target));
    }
    request->body = **std::move(body);

    Exchange exchange(loop_, *stream, reader, *std::move(request));
    co_await options_.handle(exchange);
    if (!exchange.reusable()) co_return;
  }
}

}  // namespace heliostat
