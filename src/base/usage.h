#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace heliostat {

// What a command takes. Its help, its man page and its completions all come from this.
struct Usage {
  struct Parameter {
    // Both spellings and the value: "-n, --namespace TEXT".
    std::string Heading() const;
    bool is_flag() const { return names.front().starts_with('-'); }

    Strings names;      // Each with its dashes, or a positional argument's upper-case word.
    std::string value;  // Its type, or its choices between bars. Empty for a switch.
    std::string help;
  };

  std::string Synopsis() const;
  std::string Help() const;

  std::string command;    // With the program's name.
  std::string arguments;  // What follows the flags.
  std::string summary;    // A sentence with no full stop.
  std::vector<Parameter> parameters;
  std::string footer;
};

// What --version prints.
std::string VersionLine(std::string_view program);

}  // namespace heliostat
