#pragma once

#include <memory>
#include <string>
#include <vector>

#include "net/http/http.h"
#include "net/stream.h"

namespace heliostat {

// Keeps connections open between requests. Any number of requests may run at once.
class HttpClient : public Http {
 public:
  // `host` goes into the Host header, and `path_prefix` before every target.
  HttpClient(EventLoop& loop, Dialer dialer, std::string host, std::string path_prefix = "");
  ~HttpClient() override;

  using Http::Send;
  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override;

 private:
  struct Connection;

  std::unique_ptr<Connection> TakeIdle();
  Async<HttpResponse> Transfer(HttpRequest request, BodySink sink);

  EventLoop& loop_;
  Dialer dialer_;
  std::string host_;
  std::string path_prefix_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace heliostat
