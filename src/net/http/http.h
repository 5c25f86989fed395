// HTTP messages, and the interface of whatever answers them.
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

// Names match in any case.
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
  // How long the server may take over each try. A login or a wait between tries does not count.
  std::optional<Duration> time_limit;
};

struct HttpResponse {
  bool ok() const { return status / 100 == 2; }

  int status = 200;
  Headers headers;
  std::string body;
};

// Takes a body piece by piece. A failure ends the transfer, and becomes its result.
using BodySink = std::function<Result<>(std::string_view)>;

// One HTTP server, as its clients see it.
class Http {
 public:
  Http() = default;
  Http(const Http&) = delete;
  Http& operator=(const Http&) = delete;
  virtual ~Http() = default;

  // Fails only if no whole answer came. With a `sink`, the body of a 2xx answer goes there as it
  // arrives.
  virtual Async<HttpResponse> Send(HttpRequest request, BodySink sink) = 0;
  Async<HttpResponse> Send(HttpRequest request) { return Send(std::move(request), nullptr); }
};

// As sent on the wire. A line break in the target or a header is refused.
Result<std::string> Serialize(const HttpRequest& request);
// The status line and headers, with the blank line after them.
Result<std::string> SerializeHead(const HttpResponse& response);

}  // namespace heliostat
