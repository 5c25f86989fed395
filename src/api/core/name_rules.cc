#include "api/core/name_rules.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/format.h"
#include "base/text.h"

namespace heliostat {
namespace {

bool IsLower(char c) { return c >= 'a' && c <= 'z'; }
bool IsLowerOrDigit(char c) { return IsLower(c) || (c >= '0' && c <= '9'); }
bool IsAlphanumeric(char c) { return IsLowerOrDigit(c) || (c >= 'A' && c <= 'Z'); }
bool IsLabelCharacter(char c) { return IsAlphanumeric(c) || c == '-' || c == '_' || c == '.'; }

bool IsDnsLabel(std::string_view name) {
  return !name.empty() && IsLowerOrDigit(name.front()) && IsLowerOrDigit(name.back()) &&
         std::ranges::all_of(name, [](char c) { return IsLowerOrDigit(c) || c == '-'; });
}

constexpr std::string_view kShorten = "; shorten it";

Complaint CheckLength(std::string_view name, size_t limit) {
  if (name.size() <= limit) return std::nullopt;
  return Format("has {} characters, and the limit is {}{}", name.size(), limit, kShorten);
}

}  // namespace

Complaint CheckDnsLabel(std::string_view name, size_t limit) {
  if (IsDnsLabel(name)) return CheckLength(name, limit);
  return "must be lower-case letters, digits and '-', with no '-' at either end";
}

Complaint CheckServiceName(std::string_view name, size_t limit) {
  if (Complaint complaint = CheckDnsLabel(name, limit)) return complaint;
  if (!IsLower(name.front())) return "must start with a letter";
  return std::nullopt;
}

Complaint CheckDnsName(std::string_view name) {
  if (!name.empty() && std::ranges::all_of(Split(name, '.'), IsDnsLabel)) {
    return CheckLength(name, 253);
  }
  return "must be lower-case letters, digits, '-' and '.', with a letter or digit at each end";
}

Complaint CheckLabelKey(std::string_view key) {
  const Halves halves = Cut(key, "/");
  if (halves.found && CheckDnsName(halves.before)) return "must have a domain name before the '/'";
  const std::string_view name = halves.found ? halves.after : key;
  if (name.empty()) return "must not be empty";
  return CheckLabelValue(name);
}

Complaint CheckLabelValue(std::string_view value) {
  if (value.empty() || (IsAlphanumeric(value.front()) && IsAlphanumeric(value.back()) &&
                        std::ranges::all_of(value, IsLabelCharacter))) {
    return CheckLength(value, 63);
  }
  return "must be letters, digits, '-', '_' and '.', with a letter or digit at each end";
}

Complaint CheckDataKey(std::string_view key) {
  if (key.empty() || !std::ranges::all_of(key, IsLabelCharacter)) {
    return "must be letters, digits, '-', '_' and '.'";
  }
  if (key == "." || key.starts_with("..")) return "must not be '.' or start with '..'";
  return CheckLength(key, 253);
}

Complaint CheckRelativePath(std::string_view path) {
  if (path.starts_with('/')) return "must be a relative path";
  if (std::ranges::count(Split(path, '/'), "..") > 0) return "must not contain '..'";
  return std::nullopt;
}

bool IsTooLong(const Complaint& complaint) { return complaint && complaint->ends_with(kShorten); }

std::string NameSuffix(std::string_view seed) {
  // The alphabet has no vowels, so that a suffix cannot spell a word.
  constexpr std::string_view kAlphabet = "bcdfghjklmnpqrstvwxz2456789";
  std::string suffix = Sha256(seed).substr(0, 5);
  for (char& c : suffix) c = kAlphabet[static_cast<unsigned char>(c) % kAlphabet.size()];
  return suffix;
}

}  // namespace heliostat
