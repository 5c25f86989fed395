#define FMT_HEADER_ONLY  // Debian ships no static fmt.

#include "base/format.h"

namespace heliostat {

std::string FormatErased(fmt::string_view format, fmt::format_args args) {
  return fmt::vformat(format, args);
}

}  // namespace heliostat
