#include "net/listen_address.h"

#include "base/text.h"

namespace heliostat {

std::optional<ListenAddress> ListenAddress::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  const int64_t port =
      colon == std::string::npos ? -1 : ParseInt(text.substr(colon + 1)).value_or(-1);
  if (port < 0 || port > 65535) return std::nullopt;
  std::string host(text.substr(0, colon));
  std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
  return ListenAddress{host == "localhost" ? "127.0.0.1" : host, static_cast<int>(port)};
}

}  // namespace heliostat
