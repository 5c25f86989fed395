#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/exit_codes.h"
#include "base/usage.h"
#include "net/io_loop.h"

namespace heliostat {

// Binds the command line to variables. `names` are as in "-n,--namespace", or a bare upper-case
// word for a positional argument. A flag that takes text ends with a space and the placeholder
// that the help shows, as in "--to DIR".
class Flags {
 public:
  Flags() = default;
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  virtual ~Flags() = default;

  virtual void Add(const std::string& names, bool& value, const std::string& help) = 0;
  virtual void Add(const std::string& names, std::string& value, const std::string& help) = 0;
  virtual void Add(const std::string& names, Strings& values, const std::string& help) = 0;
  // Refuses a negative number.
  virtual void Add(const std::string& names, std::optional<int64_t>& value,
                   const std::string& help) = 0;
  virtual void Add(const std::string& names, std::optional<Duration>& value,
                   const std::string& help) = 0;
  // `choices` are separated by spaces.
  virtual void AddChoice(const std::string& names, std::string& value, std::string_view choices,
                         const std::string& help) = 0;
  // Receives the words after `--`.
  virtual void AddTrailing(Strings& words) = 0;
  // Makes the flag that was added last mandatory.
  virtual void Required() = 0;
};

class Subcommand {
 public:
  Subcommand() = default;
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  // May rewrite the command line before it is parsed.
  virtual void Normalize(Strings& /*words*/) {}
  virtual void Declare(Flags& flags) = 0;
  // Fails if the arguments make no sense together.
  virtual Result<> CheckUsage() { return {}; }
  // Returns the exit code. A failure with no message has been reported already.
  virtual Async<int> Run(IoLoop& loop) = 0;
};

using SubcommandPtr = std::unique_ptr<Subcommand>;

struct SubcommandEntry {
  std::string_view name;
  std::string_view arguments;
  std::string_view summary;
  std::string_view example;  // The words after the command's name.
  SubcommandPtr (*make)();
  int failure_code = kExitFailure;
  // A command that parses its own arguments sets only `name` and these two functions.
  int (*run)(std::string_view program, const Strings& words) = nullptr;
  Usage (*describe)(std::string_view program) = nullptr;
};

// Commands that `heliostat --help` lists under one heading.
struct CommandGroup {
  std::string_view heading;
  std::span<const SubcommandEntry> entries;
};

std::vector<Usage> DescribeAll(std::span<const CommandGroup> groups);

// Whether `word` is -n, --namespace, --context or --kubeconfig, with or without "=VALUE".
bool IsTargetFlag(std::string_view word);
// As with kubectl, the flags that choose a target may come before the command.
void MoveCommandToFront(Strings& words);

// Runs the subcommand that `words` name, and gives the exit code.
int Dispatch(std::span<const CommandGroup> groups, Strings words);

}  // namespace heliostat
