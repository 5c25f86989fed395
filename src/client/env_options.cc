#include "client/env_options.h"

#include <algorithm>
#include <cctype>

#include "api/secret_variables.h"
#include "base/encoding.h"
#include "base/os/files.h"
#include "base/os/process.h"

namespace heliostat {
namespace {

constexpr size_t kLargestEnvFile = size_t{1} << 20U;

bool IsVariableName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '.' || c == '-';
  });
}

std::string_view TakeLine(std::string_view& text) {
  const Halves halves = Cut(text, "\n");
  text = halves.after;
  return halves.before;
}

// `text` starts with the opening quote, and loses all up to the closing one.
Result<std::string> TakeQuoted(std::string_view& text) {
  const char quote = text.front();
  std::string value;
  for (size_t at = 1; at < text.size(); ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (text[at] == quote) {
      text.remove_prefix(at + 1);
      return value;
    }
    if (quote == '"' && (pair == "\\n" || pair == "\\\"" || pair == "\\\\")) {
      value += text[++at] == 'n' ? '\n' : text[at];
    } else if (pair != "\r\n") {
      value += text[at];
    }
  }
  return Fail(Code::kInvalid, "the value has no closing quote");
}

// `text` starts after the equals sign, and loses the value and the rest of its last line.
Result<std::string> TakeEnvValue(std::string_view& text) {
  const size_t start = std::min(text.find_first_not_of(" \t"), text.size());
  const bool is_quoted =
      text.substr(start).starts_with('"') || text.substr(start).starts_with('\'');
  const bool is_literal = text.substr(start).starts_with('\'');
  std::string value;
  if (is_quoted) {
    text.remove_prefix(start);
    TRY_ASSIGN(value, TakeQuoted(text));
    if (const std::string_view rest = Trim(TakeLine(text)); !rest.empty() && !rest.starts_with('#'))
      return Fail(Code::kInvalid, "there is more text after the value's closing quote");
  } else {
    value = Trim(Cut(Cut(TakeLine(text), " #").before, "\t#").before);
  }
  if (!is_literal && value.contains("${")) {
    return Fail(
        Code::kInvalid,
        "${{NAME}} is not expanded here; write the value out, or put it in single quotes to "
        "keep it as it is");
  }
  return value;
}

}  // namespace

Result<StringMap> ParseEnvFile(std::string_view text) {
  if (ToValidUtf8(text) != text || text.contains('\0'))
    return Fail(Code::kInvalid, "1: this is not UTF-8 text");
  text = WithoutByteOrderMark(text);
  StringMap values;
  for (int64_t number = 1; !text.empty();) {
    const std::string_view before = text;
    const std::string_view line = Cut(text, "\n").before;
    if (Trim(line).empty() || Trim(line).starts_with('#')) {
      TakeLine(text);
    } else {
      std::string_view name = Trim(Cut(line, "=").before);
      if (name.starts_with("export ")) name = Trim(Cut(name, " ").after);
      if (!line.contains('=') || !IsVariableName(name))
        return Fail(Code::kInvalid, "{}: expected NAME=VALUE", number);
      text = Cut(text, "=").after;
      TRY_ASSIGN(values[std::string(name)], Within(std::to_string(number), TakeEnvValue(text)));
    }
    number += std::ranges::count(before.substr(0, before.size() - text.size()), '\n');
  }
  return values;
}

Result<EnvOptions::Variables> EnvOptions::Read() const {
  Variables read;
  for (const std::string& file : files) {
    TRY_ASSIGN(const std::string text, ReadFile(file, kLargestEnvFile + 1));
    if (text.size() > kLargestEnvFile) return Fail(Code::kInvalid, "{} is over 1 MiB", file);
    const Result<StringMap> values = ParseEnvFile(text);
    if (!values) return Fail(Code::kInvalid, "{}:{}", file, values.error().message);
    Overlay(read.values, *values);
    for (const auto& [name, value] : *values) read.secret_names.insert(name);
  }
  const StringMap ours = CurrentEnvironment();
  for (const std::string& variable : variables) {
    const Halves halves = Cut(variable, "=");
    const std::string name(halves.before);
    if (name.empty() || (!halves.found && !ours.contains(name))) {
      return Fail(Code::kInvalid, "--env {}: no such variable is set; give NAME or NAME=VALUE",
                  variable);
    }
    read.values[name] = halves.found ? halves.after : Lookup(ours, name);
    if (!halves.found || IsSecretVariable(name, halves.after)) read.secret_names.insert(name);
  }
  return read;
}

}  // namespace heliostat
