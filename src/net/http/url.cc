#include "net/http/url.h"

#include <algorithm>

#include "base/encoding.h"

namespace heliostat {
namespace {

Result<std::string> Decode(std::string_view text) {
  std::optional<std::string> decoded = PercentDecode(text);
  if (!decoded) return Fail(Code::kInvalid, "\"{}\" has a broken % escape", text);
  return *std::move(decoded);
}

bool HasSpaceOrControl(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c == 0x7f; });
}

}  // namespace

Result<Url> Url::Parse(std::string_view text) {
  Url url;
  std::string_view rest = text;
  if (const Halves scheme = Cut(text, "://"); scheme.found) {
    url.secure = Lower(scheme.before) == "https";
    if (!url.secure && Lower(scheme.before) != "http") {
      return Fail(Code::kInvalid, "the scheme \"{}\" is not http or https", scheme.before);
    }
    rest = scheme.after;
  }
  std::string_view authority = rest.substr(0, rest.find('/'));
  url.path = rest.substr(authority.size());
  while (url.path.ends_with('/')) url.path.pop_back();

  if (const size_t at = authority.rfind('@'); at != std::string_view::npos) {
    const std::optional<std::string> credentials = PercentDecode(authority.substr(0, at));
    if (!credentials) return Fail(Code::kInvalid, "the user or password has a broken % escape");
    url.credentials = *credentials;
    authority.remove_prefix(at + 1);
  }
  const bool bracketed = authority.starts_with('[');
  const Halves host = bracketed ? Cut(authority.substr(1), "]") : Cut(authority, ":");
  const std::string_view port = bracketed ? Cut(host.after, ":").after : host.after;
  const int64_t number = port.empty() ? (url.secure ? 443 : 80) : ParseInt(port).value_or(0);
  const bool brackets_fit =
      !bracketed || (host.found && (host.after.empty() || host.after.starts_with(':')));
  if (host.before.empty() || host.before.find_first_of("?#") != std::string_view::npos ||
      !brackets_fit || number < 1 || number > 65535 || HasSpaceOrControl(text)) {
    return Fail(Code::kInvalid, "\"{}\" is not a host with an optional port", authority);
  }
  url.host = host.before;
  url.port = static_cast<int>(number);
  return url;
}

std::string Url::Authority() const {
  const std::string name = host.contains(':') ? Format("[{}]", host) : host;
  return port == (secure ? 443 : 80) ? name : Format("{}:{}", name, port);
}

Result<RequestTarget> RequestTarget::Parse(std::string_view text) {
  RequestTarget target;
  const Halves halves = Cut(text, "?");
  for (const std::string& segment : Split(halves.before, '/')) {
    if (segment.empty()) continue;
    TRY_ASSIGN(target.segments.emplace_back(), Decode(segment));
  }
  for (std::string& parameter : Split(halves.after, '&')) {
    std::ranges::replace(parameter, '+', ' ');
    const Halves pair = Cut(parameter, "=");
    TRY_ASSIGN(const std::string name, Decode(pair.before));
    TRY_ASSIGN(target.query[name], Decode(pair.after));
  }
  return target;
}

std::string WithQuery(std::string path, const StringMap& parameters) {
  char separator = '?';
  for (const auto& [name, value] : parameters) {
    if (value.empty()) continue;
    path += Format("{}{}={}", std::exchange(separator, '&'), name, PercentEncode(value));
  }
  return path;
}

}  // namespace heliostat
