#include "net/http/reader.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>

namespace heliostat {

namespace http = boost::beast::http;
using boost::beast::error_code;

// A common interface for Beast's request parser and response parser.
class HttpReader::Parser {
 public:
  virtual ~Parser() = default;

  // Returns the number of bytes consumed. Stops at the end of the headers.
  virtual size_t Put(std::string_view bytes, error_code& error) = 0;
  virtual void PutEnd(error_code& error) = 0;
  virtual bool started() const = 0;
  virtual bool head_done() const = 0;
  virtual bool done() const = 0;
  virtual bool reusable() const = 0;

  std::string method;
  std::string target;
  int status = 0;
  Headers headers;
  uint64_t declared_size = 0;
  std::string body;  // Bytes that are parsed but not yet passed to the sink.
};

template <bool kIsRequest>
class HttpReader::ParserOf final : public Parser, private http::basic_parser<kIsRequest> {
 public:
  ParserOf() {
    this->header_limit(kMaxHeadBytes);
    this->body_limit(UINT64_MAX);
  }

  size_t Put(std::string_view bytes, error_code& error) override {
    const bool in_head = !head_done();
    this->eager(!in_head);
    const size_t taken = this->put(boost::asio::const_buffer(bytes.data(), bytes.size()), error);
    // Beast's own limit counts only what one call sees.
    if (in_head && (head_bytes_ += taken) > kMaxHeadBytes) error = http::error::header_limit;
    return taken;
  }
  void PutEnd(error_code& error) override { this->put_eof(error); }
  bool started() const override { return this->got_some(); }
  bool head_done() const override { return this->is_header_done(); }
  bool done() const override { return this->is_done(); }
  bool reusable() const override { return this->is_done() && this->keep_alive(); }

 private:
  using Text = boost::beast::string_view;

  static constexpr uint32_t kMaxHeadBytes = 64U << 10U;

  void on_request_impl(http::verb /*verb*/, Text name, Text path, int /*version*/,
                       error_code& /*error*/) override {
    method = name;
    target = path;
  }
  void on_response_impl(int code, Text /*reason*/, int /*version*/,
                        error_code& /*error*/) override {
    status = code;
  }
  void on_field_impl(http::field /*field*/, Text name, Text value, error_code& /*error*/) override {
    headers.Add(name, value);
  }
  void on_header_impl(error_code& /*error*/) override {
    declared_size = this->content_length().value_or(0);
  }
  void on_body_init_impl(const boost::optional<uint64_t>& /*size*/,
                         error_code& /*error*/) override {}
  size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  void on_chunk_header_impl(uint64_t /*size*/, Text /*extensions*/,
                            error_code& /*error*/) override {}
  size_t on_chunk_body_impl(uint64_t /*left*/, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }
  void on_finish_impl(error_code& /*error*/) override {}

  size_t head_bytes_ = 0;
};

HttpReader::HttpReader(Stream& stream) : stream_(stream) {}

HttpReader::~HttpReader() = default;

// Parses what has arrived, or else waits for more.
Async<> HttpReader::Advance() {
  error_code error;
  if (!unread_.empty()) {
    const size_t taken = parser_->Put(unread_, error);
    unread_.erase(0, taken);
    if (error && error != http::error::need_more) {
      co_return Fail(Code::kInvalid, "malformed HTTP: {}", error.message());
    }
    if (taken > 0) co_return {};
    if (unread_.size() > (1U << 20U))
      co_return Fail(Code::kInvalid, "malformed HTTP: endless line");
  }
  CO_TRY_ASSIGN(const std::string bytes, co_await stream_.Read());
  unread_ += bytes;
  bytes_read_ += bytes.size();
  if (!bytes.empty()) co_return {};
  if (parser_->started()) parser_->PutEnd(error);
  if (!parser_->done()) co_return Fail(Code::kUnavailable, "the connection closed early");
  co_return {};
}

Async<HttpRequest> HttpReader::ReadRequestHead() {
  parser_ = std::make_unique<ParserOf<true>>();
  while (!parser_->head_done()) CO_TRY(co_await Advance());
  co_return HttpRequest{parser_->method, parser_->target, std::move(parser_->headers)};
}

Async<HttpResponse> HttpReader::ReadResponseHead() {
  parser_ = std::make_unique<ParserOf<false>>();
  while (!parser_->head_done()) CO_TRY(co_await Advance());
  co_return HttpResponse{parser_->status, std::move(parser_->headers)};
}

Async<> HttpReader::ReadBody(const BodySink& sink) {
  while (!parser_->done()) {
    CO_TRY(co_await Advance());
    if (!parser_->body.empty()) CO_TRY(sink(std::exchange(parser_->body, {})));
  }
  co_return {};
}

Async<std::string> HttpReader::ReadWholeBody(size_t limit) {
  over_limit_ = false;
  const auto too_large = [this, limit] {
    over_limit_ = true;
    return Fail(Code::kInvalid, "the body is over the limit of {} bytes", limit);
  };
  if (parser_->declared_size > limit) co_return too_large();
  std::string body;
  CO_TRY(co_await ReadBody([&](std::string_view bytes) -> Result<> {
    if (body.size() + bytes.size() > limit) return too_large();
    body += bytes;
    return {};
  }));
  co_return body;
}

bool HttpReader::keep_alive() const { return parser_->reusable(); }

std::string_view ReasonPhrase(int status) {
  return http::obsolete_reason(http::int_to_status(static_cast<unsigned>(status)));
}

}  // namespace heliostat
