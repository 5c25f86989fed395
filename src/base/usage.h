#pragma once

#include <string>
#include <vector>

#include "base/text.h"

namespace heliostat {

// A command's flags and arguments, from which its help, man page and completions are generated.
struct Usage {
  struct Parameter {
    // The names and the value, as in "-n, --namespace NAME".
    std::string Heading() const;
    bool is_flag() const { return names.front().starts_with('-'); }

    Strings names;  // A flag's names with dashes, or an argument's name in capitals.
    std::string
        value;  // The value's placeholder, or its choices as "a|b". Empty for a boolean flag.
    std::string help;
  };

  std::string Synopsis() const;
  std::string Help() const;

  std::string command;    // Includes the program's name.
  std::string arguments;  // What follows the flags.
  std::string summary;    // A sentence with no full stop.
  std::vector<Parameter> parameters;
  std::string footer;
  std::string example;  // One whole command line.
};

// What --version prints.
std::string VersionLine(std::string_view program);

}  // namespace heliostat
