#include "base/masking.h"

#include "base/format.h"
#include "base/text.h"

namespace heliostat {

std::string MaskUrls(std::string_view text) {
  std::string masked;
  for (Halves halves = Cut(text, "://"); halves.found; halves = Cut(text, "://")) {
    masked += Format("{}://", halves.before);
    text = halves.after;
    const size_t at = text.substr(0, text.find_first_of("/ \t\r\n\"'")).rfind('@');
    if (at == std::string::npos || text.starts_with("git@")) continue;
    masked += kMask;
    text.remove_prefix(at);
  }
  return masked += text;
}

std::string MaskUrlQueries(std::string_view text) {
  std::string masked;
  for (Halves halves = Cut(text, "://"); halves.found; halves = Cut(text, "://")) {
    std::string_view url = halves.after.substr(0, halves.after.find_first_of(" \t\r\n\"'"));
    url = url.substr(0, url.find_last_not_of(",]}") + 1);  // These belong to the YAML around it.
    const Halves query = Cut(url, "?");
    masked += Format("{}://{}", halves.before, query.before);
    if (query.found) masked += Format("?{}", kMask);
    text = halves.after.substr(url.size());
  }
  return masked += text;
}

}  // namespace heliostat
