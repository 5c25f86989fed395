#include "base/quantity.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/format.h"
#include "base/text.h"

namespace heliostat {
namespace {

constexpr __int128 kMaxThousandths = __int128{std::numeric_limits<int64_t>::max()} * 1000;
// The largest quantity has 22 digits in thousandths. With a binary suffix, over 19 could overflow.
constexpr size_t kMaxDigits = 22;
constexpr size_t kMaxBinaryDigits = 19;
constexpr std::string_view kDecimalSuffixes = "num kMGTPE";  // From 1e-9; the space is 1.
constexpr std::string_view kBinarySuffixes = "KMGTPE";

struct Scale {
  int64_t power_of_ten = 0;
  int power_of_two = 0;
};

std::optional<Scale> ParseSuffix(std::string_view suffix) {
  if (suffix.empty()) return Scale{};
  if (suffix.size() == 1 && suffix != " " && kDecimalSuffixes.contains(suffix)) {
    return Scale{.power_of_ten = 3 * static_cast<int64_t>(kDecimalSuffixes.find(suffix)) - 9};
  }
  if (suffix.size() == 2 && suffix[1] == 'i' && kBinarySuffixes.contains(suffix[0])) {
    return Scale{.power_of_two = 10 * static_cast<int>(kBinarySuffixes.find(suffix[0]) + 1)};
  }
  if (suffix[0] != 'e' && suffix[0] != 'E') return std::nullopt;
  const auto exponent = ParseInt(suffix.substr(suffix.substr(1).starts_with('+') ? 2 : 1));
  if (!exponent) return std::nullopt;
  return Scale{.power_of_ten = std::clamp<int64_t>(*exponent, -64, 64)};
}

}  // namespace

Quantity::Quantity(__int128 thousandths, bool binary)
    : thousandths_(std::clamp<__int128>(thousandths, 0, kMaxThousandths)), binary_(binary) {}

std::optional<Quantity> Quantity::Parse(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const std::string_view number = text.substr(0, text.find_first_not_of(".0123456789"));
  const auto scale = ParseSuffix(text.substr(number.size()));
  const Halves parts = Cut(number, ".");
  const std::string digits = std::string(parts.before) + std::string(parts.after);
  if (!scale || digits.empty() || digits.contains('.') ||
      digits.size() > (scale->power_of_two == 0 ? kMaxDigits : kMaxBinaryDigits)) {
    return std::nullopt;
  }

  __int128 value = 0;
  for (const char digit : digits) value = value * 10 + (digit - '0');
  value *= __int128{1} << scale->power_of_two;
  int64_t power = scale->power_of_ten + 3 - static_cast<int64_t>(parts.after.size());
  for (; power > 0 && value < kMaxThousandths; --power) value *= 10;
  for (; power < 0; ++power) value = (value + 9) / 10;
  return Quantity(value, scale->power_of_two != 0);
}

int64_t Quantity::RoundUp() const { return static_cast<int64_t>((thousandths_ + 999) / 1000); }

double Quantity::ToDouble() const { return static_cast<double>(thousandths_) / 1000; }

std::string Quantity::Canonical() const {
  if (thousandths_ % 1000 != 0) return Format("{}m", thousandths_);
  int64_t value = RoundUp();
  const bool binary = binary_ && value >= 1024;
  const int step = binary ? 1024 : 1000;
  size_t steps = 0;
  for (; value != 0 && value % step == 0; ++steps) value /= step;
  if (steps == 0) return std::to_string(value);
  if (binary) return Format("{}{}i", value, kBinarySuffixes[steps - 1]);
  return Format("{}{}", value, kDecimalSuffixes[steps + 3]);
}

Quantity& Quantity::operator+=(Quantity other) {
  return *this = Quantity(thousandths_ + other.thousandths_, is_zero() ? other.binary_ : binary_);
}

Quantity Quantity::operator*(int64_t factor) const {
  const bool overflows = factor > 0 && thousandths_ > kMaxThousandths / factor;
  return {overflows ? kMaxThousandths : thousandths_ * std::max<int64_t>(factor, 0), binary_};
}

std::string FormatBytes(int64_t count) {
  if (count < 1024) return Format("{} B", count);
  double amount = static_cast<double>(count) / 1024;
  size_t unit = 0;
  for (; std::round(amount) >= 1024; ++unit) amount /= 1024;
  // Show a decimal place only for amounts below 10.
  amount = amount < 10 ? std::round(amount * 10) / 10 : std::round(amount);
  return Format("{:g} {}iB", amount, kBinarySuffixes[unit]);
}

}  // namespace heliostat
