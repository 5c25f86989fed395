#pragma once

#include <set>
#include <string>
#include <string_view>

#include "cli/subcommand.h"

namespace heliostat {

// --env and --env-file.
struct EnvFlags {
  struct Variables {
    StringMap values;
    // Those that came from the environment or a file, or that look secret.
    std::set<std::string> secret_names;
  };

  // `purpose` ends the help of both flags.
  void Declare(Flags& flags, std::string_view purpose);
  bool any() const { return !variables.empty() || !files.empty(); }
  // A later file beats an earlier one, and --env beats them all.
  Result<Variables> Read() const;

  Strings variables;
  Strings files;
};

// Reads a .env file's NAME=VALUE lines. A failure starts with the line's number, and never quotes a
// value. docs/local.md gives the syntax.
Result<StringMap> ParseEnvFile(std::string_view text);

}  // namespace heliostat
