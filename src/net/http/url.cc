#include "net/http/url.h"

#include <algorithm>

#include <boost/url/authority_view.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <boost/url/url_view.hpp>

#include "base/encoding.h"

namespace heliostat {

namespace urls = boost::urls;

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

  // People leave the special characters of a proxy's password unescaped, which RFC 3986 forbids.
  if (const size_t at = authority.rfind('@'); at != std::string_view::npos) {
    const std::optional<std::string> credentials = PercentDecode(authority.substr(0, at));
    if (!credentials) return Fail(Code::kInvalid, "the user or password has a broken % escape");
    url.credentials = *credentials;
    authority.remove_prefix(at + 1);
  }
  const auto parsed = urls::parse_authority(authority);
  if (parsed) {
    url.host = parsed->host_address();
    url.port = parsed->port().empty() ? (url.secure ? 443 : 80) : parsed->port_number();
  }
  const auto is_blank_or_control = [](unsigned char c) { return c <= ' ' || c == 0x7f; };
  if (url.host.empty() || url.port == 0 || std::ranges::any_of(text, is_blank_or_control))
    return Fail(Code::kInvalid, "\"{}\" is not a host with an optional port", authority);
  return url;
}

std::string Url::Authority() const {
  const std::string name = host.contains(':') ? Format("[{}]", host) : host;
  return port == (secure ? 443 : 80) ? name : Format("{}:{}", name, port);
}

Result<RequestTarget> RequestTarget::Parse(std::string_view text) {
  // Browsers and curl leave characters such as `{` and `|` unescaped, which RFC 3986 forbids.
  std::string escaped;
  for (const char& c : text) escaped += c == '%' ? "%" : urls::encode({&c, 1}, urls::pchars + "/?");
  const auto parsed = urls::parse_origin_form(escaped);
  if (!parsed) return Fail(Code::kInvalid, "\"{}\" has a broken % escape, or no leading /", text);
  RequestTarget target;
  for (const urls::pct_string_view segment : parsed->encoded_segments()) {
    if (!segment.empty()) target.segments.push_back(segment.decode());
  }
  const urls::encoding_opts form(/*space_as_plus_=*/true);
  for (const urls::param_pct_view parameter : parsed->encoded_params()) {
    if (!parameter.key.empty())
      target.query[parameter.key.decode(form)] = parameter.value.decode(form);
  }
  return target;
}

bool RequestTarget::Match(std::string_view pattern) {
  StringMap found;
  auto segment = segments.begin();
  for (const std::string& step : Split(pattern.substr(1), '/')) {
    if (step == "*") {
      segment = segments.end();
      break;
    }
    if (segment == segments.end()) return false;
    const Halves halves = step.starts_with('{')
                              ? Cut(std::string_view(step).substr(1, step.size() - 2), "=")
                              : Halves{.after = step};
    if (!halves.after.empty() && std::ranges::count(Split(halves.after, '|'), *segment) == 0)
      return false;
    found[std::string(halves.before)] = *segment++;
  }
  if (segment != segments.end()) return false;
  variables = std::move(found);
  return true;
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
