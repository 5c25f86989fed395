#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/text.h"

namespace heliostat {

// Variables that the user gives one by one, or in .env files.
struct EnvOptions {
  struct Variables {
    StringMap values;
    // The variables that came from the environment or a file, or that look secret.
    std::set<std::string> secret_names;
  };

  bool any() const { return !variables.empty() || !files.empty(); }
  // A later file beats an earlier one, and --env beats them all.
  Result<Variables> Read() const;

  Strings variables;
  Strings files;
};

// Reads a .env file's NAME=VALUE lines. A failure starts with the line's number, and never quotes a
// value. docs/reference/local-mode.md gives the syntax.
Result<StringMap> ParseEnvFile(std::string_view text);

}  // namespace heliostat
