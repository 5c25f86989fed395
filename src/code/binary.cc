#include "code/binary.h"

#include "base/encoding.h"

namespace heliostat {
namespace {

std::string Checksum(std::string_view content) { return Sha256("version 1" + Sha256(content)); }

}  // namespace

void AppendText(std::string& bytes, std::string_view text) {
  AppendValue(bytes, static_cast<uint32_t>(text.size()));
  bytes += text;
}

std::string_view TakeText(std::string_view& bytes) {
  const auto size = TakeValue<uint32_t>(bytes);
  const std::string_view text = bytes.substr(0, size);
  bytes.remove_prefix(text.size());
  return text;
}

std::string CacheRecord(std::string_view content) {
  std::string record;
  AppendText(record, content);
  AppendText(record, Checksum(content));
  return record;
}

Strings ReadCache(const Path& path) {
  const std::string bytes = ReadFile(path).value_or("");
  Strings records;
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view content = TakeText(rest);
    if (TakeText(rest) != Checksum(content)) break;
    records.emplace_back(content);
  }
  return records;
}

}  // namespace heliostat
