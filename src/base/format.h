#pragma once

#include <string>

#include <fmt/core.h>

namespace heliostat {

std::string FormatErased(fmt::string_view format, fmt::format_args args);

// fmt::format, with the bulk of fmt compiled in one file.
template <typename... Args>
std::string Format(fmt::format_string<Args...> format, Args&&... args) {
  return FormatErased(format, fmt::make_format_args(args...));
}

}  // namespace heliostat
