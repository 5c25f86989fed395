// Helpers for the binary formats of packs and cache files.
#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>

#include "base/os/files.h"
#include "base/text.h"

namespace heliostat {

static_assert(std::endian::native == std::endian::little, "packs are little-endian");

template <typename T>
void AppendValue(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

void AppendText(std::string& bytes, std::string_view text);

// TakeValue and TakeText consume the front of `bytes`. Input that ends early is not an error.
template <typename T>
T TakeValue(std::string_view& bytes) {
  T value{};
  if (bytes.size() >= sizeof(value)) bytes.copy(reinterpret_cast<char*>(&value), sizeof(value));
  bytes.remove_prefix(std::min(bytes.size(), sizeof(value)));
  return value;
}

std::string_view TakeText(std::string_view& bytes);

// A cache file is a sequence of records, each with a checksum that also covers the format version.
// ReadCache stops at the first record that is damaged or has another version.
std::string CacheRecord(std::string_view content);
Strings ReadCache(const Path& path);

}  // namespace heliostat
