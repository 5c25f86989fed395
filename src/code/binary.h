// The small binary forms of packs and caches.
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

// These take from the front of `bytes`. What is missing there reads as zero, or as empty.
template <typename T>
T TakeValue(std::string_view& bytes) {
  T value{};
  if (bytes.size() >= sizeof(value)) bytes.copy(reinterpret_cast<char*>(&value), sizeof(value));
  bytes.remove_prefix(std::min(bytes.size(), sizeof(value)));
  return value;
}

std::string_view TakeText(std::string_view& bytes);

// A cache is a run of records, each with a checksum that also covers the format's version. Whatever
// is damaged, or of another version, is as good as absent.
std::string CacheRecord(std::string_view content);
Strings ReadCache(const Path& path);

}  // namespace heliostat
