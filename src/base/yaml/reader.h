// Reads YAML or JSON as kubectl does, and remembers where each value was written.
#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "base/json/json.h"
#include "base/os/files.h"
#include "base/yaml/source_map.h"

namespace heliostat {

inline constexpr size_t kMaxYamlBytes = size_t{16} << 20U;
inline constexpr size_t kMaxYamlValues = 2'000'000;

struct YamlDocument {
  Json value;
  SourceMap source;
};

struct YamlError {
  Position position;
  std::string message;
};

// Skips empty documents. Refuses a repeated key, nesting past kMaxNesting, more than kMaxYamlValues
// values, and text that is larger than kMaxYamlBytes or whose aliases would add more than that.
std::expected<std::vector<YamlDocument>, YamlError> ReadYaml(std::string_view text);

// Reads a file that must hold one mapping. An empty file gives an empty mapping.
Result<YamlDocument> ReadYamlMapping(const Path& path);

}  // namespace heliostat
