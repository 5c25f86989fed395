#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace heliostat {

struct ZipMember {
  std::string name;  // Ends in a slash for a folder.
  std::string content;
  mode_t mode = 0644;
  bool compress = true;
};

// Builds a zip file deterministically, appending `members` to the zip `base` if one is given. If a
// name then occurs twice, the later member wins when the file is unzipped.
Result<std::string> Zip(const std::vector<ZipMember>& members, std::string base = "");

// Reads a member of up to 1 MiB. Returns nullopt if `zip` has no member of that name.
Result<std::optional<std::string>> ReadZipMember(std::string zip, const std::string& name);

// Reads every member. Fails if they hold more than `limit` bytes in all.
Result<std::vector<ZipMember>> Unzip(std::string zip, size_t limit);

}  // namespace heliostat
