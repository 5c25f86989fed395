#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heliostat {

// The arguments of ListenTcp.
struct ListenAddress {
  // Parses HOST:PORT, [HOST]:PORT or :PORT.
  static std::optional<ListenAddress> Parse(std::string_view text);

  std::string host;  // Empty for every interface.
  int port = 0;
};

}  // namespace heliostat
