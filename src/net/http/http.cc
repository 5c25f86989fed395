#include "net/http/http.h"

#include <strings.h>

#include <algorithm>

#include "net/http/reader.h"

namespace heliostat {
namespace {

auto Named(std::string_view name) {
  return [name](const Headers::Field& field) {
    return field.first.size() == name.size() &&
           strncasecmp(field.first.data(), name.data(), name.size()) == 0;
  };
}

bool BreaksLine(std::string_view text) {
  return text.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos;
}

Result<std::string> Head(std::string first_line, const Headers& headers) {
  if (BreaksLine(first_line)) return Fail(Code::kInvalid, "a URL cannot hold a line break");
  std::string head = std::move(first_line) + "\r\n";
  for (const auto& [name, value] : headers.fields()) {
    if (name.empty() || BreaksLine(name) || name.find_first_of(" \t:") != std::string::npos) {
      return Fail(Code::kInvalid, "{:?} cannot be the name of a header", name);
    }
    if (BreaksLine(value)) {
      return Fail(Code::kInvalid, "the header {} cannot hold a line break", name);
    }
    head += Format("{}: {}\r\n", name, value);
  }
  return head + "\r\n";
}

}  // namespace

std::string Headers::Get(std::string_view name) const {
  const auto found = std::ranges::find_if(fields_, Named(name));
  return found == fields_.end() ? "" : found->second;
}

void Headers::Add(std::string name, std::string value) {
  fields_.emplace_back(std::move(name), std::move(value));
}

void Headers::Set(std::string name, std::string value) {
  Remove(name);
  Add(std::move(name), std::move(value));
}

void Headers::Remove(std::string_view name) { std::erase_if(fields_, Named(name)); }

Result<std::string> Serialize(const HttpRequest& request) {
  if (request.target.contains(' ')) return Fail(Code::kInvalid, "a URL cannot hold a space");
  Headers headers = request.headers;
  headers.Remove("Transfer-Encoding");
  if (request.method != "GET" || !request.body.empty()) {
    headers.Set("Content-Length", std::to_string(request.body.size()));
  }
  TRY_ASSIGN(std::string text,
             Head(Format("{} {} HTTP/1.1", request.method, request.target), headers));
  text += request.body;
  return text;
}

Result<std::string> SerializeHead(const HttpResponse& response) {
  return Head(Format("HTTP/1.1 {} {}", response.status, ReasonPhrase(response.status)),
              response.headers);
}

}  // namespace heliostat
