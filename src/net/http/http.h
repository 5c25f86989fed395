// HTTP messages, and the interface of an HTTP client.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/async/task.h"
#include "base/time.h"

namespace heliostat {

// Header names are case-insensitive.
class Headers {
 public:
  using Field = std::pair<std::string, std::string>;

  Headers() = default;
  Headers(std::initializer_list<Field> fields) : fields_(fields) {}

  // The first value, or the empty string.
  std::string Get(std::string_view name) const;
  void Add(std::string name, std::string value);
  void Set(std::string name, std::string value);
  void Remove(std::string_view name);

  const std::vector<Field>& fields() const { return fields_; }

 private:
  std::vector<Field> fields_;
};

struct HttpRequest {
  std::string method = "GET";
  std::string target;
  Headers headers;
  std::string body;
  // The timeout of each attempt. Time spent on authentication or between retries does not count.
  std::optional<Duration> time_limit;
};

struct HttpResponse {
  bool ok() const { return status / 100 == 2; }

  int status = 200;
  Headers headers;
  std::string body;
};

// Receives a body as it arrives. If the sink fails, the transfer ends with that failure.
using BodySink = std::function<Result<>(std::string_view)>;

// Sends requests to one HTTP server.
class Http {
 public:
  Http() = default;
  Http(const Http&) = delete;
  Http& operator=(const Http&) = delete;
  virtual ~Http() = default;

  // Fails only if no complete response arrived; an error status is not a failure. With a `sink`,
  // the body of a 2xx response is streamed to it.
  virtual Async<HttpResponse> Send(HttpRequest request, BodySink sink) = 0;
  Async<HttpResponse> Send(HttpRequest request) { return Send(std::move(request), nullptr); }
};

// Returns the request in wire format. Refuses a line break in the target or in a header.
Result<std::string> Serialize(const HttpRequest& request);
// The status line and headers, with the blank line after them.
Result<std::string> SerializeHead(const HttpResponse& response);

}  // namespace heliostat
