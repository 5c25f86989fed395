#include "base/yaml/scalar.h"

#include <algorithm>
#include <cctype>
#include <charconv>

namespace heliostat {
namespace {

bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

int TakeBase(std::string_view& digits) {
  if (digits.size() < 2 || digits[0] != '0') return 10;
  const size_t prefix = std::string_view("xXoObB").find(digits[1]);
  if (prefix == std::string_view::npos) return 8;
  digits.remove_prefix(2);
  if (prefix < 2) return 16;
  return prefix < 4 ? 8 : 2;
}

std::optional<Json> ResolveNumber(std::string_view text) {
  std::string compact(text);
  std::erase(compact, '_');
  const std::string sign = compact.starts_with('-') ? "-" : "";
  if (compact.starts_with('-') || compact.starts_with('+')) compact.erase(0, 1);
  if (compact.empty() ||
      (std::isdigit(static_cast<uint8_t>(compact[0])) == 0 && compact[0] != '.')) {
    return std::nullopt;
  }

  std::string_view digits = compact;
  const int base = TakeBase(digits);
  if (!digits.starts_with('-')) {
    if (const auto whole = ParseInt(sign + std::string(digits), base)) return Json(*whole);
  }
  uint64_t large = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), large, base);
  if (sign.empty() && error == std::errc() && end == digits.end()) return Json(large);
  const auto real = ParseDouble(sign + compact);
  if (!real) return std::nullopt;
  const Json number = *real;
  const auto whole = JsonView(number).Int();
  return whole && !compact.contains('.') ? Json(*whole) : number;
}

}  // namespace

Result<Json> ResolvePlainScalar(std::string_view text) {
  if (IsOneOf(text, {"", "~", "null", "Null", "NULL"})) return Json();
  if (IsOneOf(text, {"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"})) {
    return Json(true);
  }
  if (IsOneOf(text, {"n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF"})) {
    return Json(false);
  }
  if (std::string_view("+-.0123456789").contains(text[0])) {
    if (IsOneOf(Lower(text), {".inf", "+.inf", "-.inf", ".nan"})) {
      return Fail(Code::kInvalid, "{} is not a number that JSON can hold; quote it", text);
    }
    if (auto number = ResolveNumber(text)) return *std::move(number);
  }
  return Json(text);
}

}  // namespace heliostat
