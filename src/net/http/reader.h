#pragma once

#include <memory>
#include <string>

#include "net/http/http.h"
#include "net/stream.h"

namespace heliostat {

// Reads one HTTP message after another from a stream, which must outlive it.
class HttpReader {
 public:
  explicit HttpReader(Stream& stream);
  ~HttpReader();

  // These read the start line and the headers. Malformed input fails with kInvalid.
  Async<HttpRequest> ReadRequestHead();
  Async<HttpResponse> ReadResponseHead();

  Async<> ReadBody(const BodySink& sink);
  // Fails with kInvalid as soon as the body is known to be over `limit` bytes.
  Async<std::string> ReadWholeBody(size_t limit);

  // Whether another message may follow the last one.
  bool keep_alive() const;
  // Whether ReadWholeBody failed because of its limit.
  bool over_limit() const { return over_limit_; }
  // The total for all messages on the stream.
  uint64_t bytes_read() const { return bytes_read_; }
  // What has arrived past the last message, for a connection that changes protocol.
  std::string TakeUnread() { return std::exchange(unread_, {}); }

 private:
  class Parser;
  template <bool kIsRequest>
  class ParserOf;

  Async<> Advance();

  Stream& stream_;
  std::unique_ptr<Parser> parser_;
  std::string unread_;
  uint64_t bytes_read_ = 0;
  bool over_limit_ = false;
};

std::string_view ReasonPhrase(int status);

}  // namespace heliostat
