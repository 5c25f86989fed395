#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace heliostat {

// Raw deflate, or nothing if that would gain little.
std::string Deflate(std::string_view bytes);

struct ZipMember {
  std::string name;  // A folder's ends in a slash.
  std::string content;
  mode_t mode = 0644;
  bool compress = true;
};

// The same members always give the same bytes.
Result<std::string> Zip(const std::vector<ZipMember>& members);

}  // namespace heliostat
