#pragma once

#include <sys/types.h>

#include <optional>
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

// The same members always give the same bytes. They are added to the zip `base`, if there is one.
// Where a name is then there twice, unzipping leaves the later member.
Result<std::string> Zip(const std::vector<ZipMember>& members, std::string base = "");

// For a member of up to 1 MiB. Nothing if `zip` has none of that name.
Result<std::optional<std::string>> ReadZipMember(std::string zip, const std::string& name);

}  // namespace heliostat
