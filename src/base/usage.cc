#include "base/usage.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/version.h"

namespace heliostat {
namespace {

// A longer heading gets a line of its own.
constexpr size_t kMaxHeadingWidth = 32;

}  // namespace

std::string Usage::Parameter::Heading() const {
  return Join(names, ", ") + (value.empty() ? "" : " ") + value;
}

std::string Usage::Synopsis() const {
  return std::string(Trim(Format("{} [FLAG...] {}", command, arguments)));
}

std::string Usage::Help() const {
  size_t width = 0;
  for (const Parameter& parameter : parameters) {
    if (const size_t own = parameter.Heading().size(); own <= kMaxHeadingWidth)
      width = std::max(width, own);
  }
  std::string text = Format("{}.\n\nUsage: {}\n\n", summary, Synopsis());
  for (const Parameter& parameter : parameters) {
    std::string heading = parameter.Heading();
    if (heading.size() > width) text += Format("  {}\n", std::exchange(heading, ""));
    text += Format("  {:<{}}  {}\n", heading, width, parameter.help);
  }
  if (!footer.empty()) text += Format("\n{}\n", footer);
  if (!example.empty()) text += Format("\nExample: {}\n", example);
  return text;
}

std::string VersionLine(std::string_view program) {
  return Format("{} {} (commit {})\n", program, kVersion, Commit());
}

}  // namespace heliostat
