// Reads YAML or JSON as kubectl does, and remembers where each value was written.
#pragma once

#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/json.h"

namespace heliostat {

inline constexpr size_t kMaxYamlBytes = size_t{16} << 20U;

// Both count from 1.
struct Position {
  int line = 1;
  int column = 1;
};

// The positions in a document, in the document's shape.
struct SourceMap {
  // Where the field or item at `path` starts, or else the nearest one around it.
  // A step into a list is the index in decimal.
  Position Locate(std::span<const std::string> path) const;

  std::string step;
  Position position;
  std::vector<SourceMap> children;
};

struct YamlDocument {
  Json value;
  SourceMap source;
};

struct YamlError {
  Position position;
  std::string message;
};

// Empty documents are left out. Refuses a repeated key, nesting past kMaxNesting, and text that is
// larger than kMaxYamlBytes or whose aliases would add more than that.
std::expected<std::vector<YamlDocument>, YamlError> ReadYaml(std::string_view text);

// A file of settings. An empty one gives an empty mapping.
Result<YamlDocument> ReadYamlMapping(const Path& path);

}  // namespace heliostat
