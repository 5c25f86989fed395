#include "base/time.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "base/format.h"
#include "base/text.h"

namespace heliostat {
namespace {

struct Unit {
  std::string_view suffix;
  Duration length;
};
constexpr std::array<Unit, 5> kUnits{{{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};
constexpr Duration kMaxDuration = 24h * 365 * 100;

std::string_view TakeWhile(std::string_view& text, std::string_view allowed) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
  text.remove_prefix(taken.size());
  return taken;
}

// Parses "Z", "+02:00", "+0200" or "+02". Systems differ in which of these strptime accepts.
std::optional<Duration> ParseZone(std::string_view text) {
  if (text == "Z") return 0ms;
  if (!text.starts_with('+') && !text.starts_with('-')) return std::nullopt;
  std::string digits(text.substr(1));
  if (digits.size() == 5 && digits[2] == ':') digits.erase(2, 1);
  if (digits.size() == 2) digits += "00";
  const auto number = ParseInt(digits);
  if (digits.size() != 4 || digits[0] == '-' || !number || *number % 100 >= 60) return std::nullopt;
  const Duration offset = *number / 100 * 1h + *number % 100 * 1min;
  return text[0] == '-' ? -offset : offset;
}

}  // namespace

Time WallClock() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

std::string FormatTime(Time time) {
  const std::time_t seconds = std::chrono::floor<Seconds>(time).time_since_epoch().count();
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  std::array<char, 40> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &fields)};
}

std::string FormatMicroTime(Time time) {
  return Format("{}.{:03}000Z", Cut(FormatTime(time), "Z").before,
                time.time_since_epoch().count() % 1000);
}

std::optional<Time> ParseTime(std::string_view text) {
  const std::string terminated(text);
  std::tm fields{};
  const char* after_seconds = strptime(terminated.c_str(), "%Y-%m-%dT%H:%M:%S", &fields);
  if (after_seconds == nullptr) return std::nullopt;
  std::string_view rest = after_seconds;
  const std::optional<double> fraction =
      rest.starts_with('.') ? ParseDouble(TakeWhile(rest, ".0123456789")) : 0.0;
  const std::optional<Duration> zone = ParseZone(rest);
  if (!fraction || !zone) return std::nullopt;
  return Time(Seconds(timegm(&fields))) - *zone +
         std::chrono::round<Duration>(std::chrono::duration<double>(*fraction));
}

std::string FormatDuration(Duration duration) {
  for (size_t i = 0; kUnits[i].length > 1s; ++i) {
    const auto& [large, small] = std::pair(kUnits[i], kUnits[i + 1]);
    if (duration < large.length) continue;
    const int64_t rest = duration % large.length / small.length;
    return Format("{}{}", duration / large.length, large.suffix) +
           (rest == 0 ? "" : Format("{}{}", rest, small.suffix));
  }
  return Format("{}s", std::max(duration, 0ms) / 1s);
}

std::optional<Duration> ParseDuration(std::string_view text) {
  if (text.empty()) return std::nullopt;
  std::chrono::duration<double, std::milli> total{};
  while (!text.empty()) {
    const auto amount = ParseDouble(TakeWhile(text, ".0123456789"));
    const std::string_view suffix = text.empty() ? "s" : TakeWhile(text, "dhms");
    const auto* unit = std::ranges::find(kUnits, suffix, &Unit::suffix);
    if (!amount || unit == kUnits.end()) return std::nullopt;
    total += *amount * unit->length;
  }
  if (total > kMaxDuration) return std::nullopt;
  return std::chrono::round<Duration>(total);
}

Duration Backoff(int64_t failures, Duration first, Duration limit) {
  return std::min(limit, first * (int64_t{1} << std::clamp<int64_t>(failures - 1, 0, 30)));
}

}  // namespace heliostat
