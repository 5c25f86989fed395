#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "net/io_loop.h"

namespace heliostat {

inline constexpr int kExitFailure = 1;
inline constexpr int kExitUsage = 2;
// For the commands that exit with a driver's code.
inline constexpr int kExitTimedOut = 124;
inline constexpr int kExitNoVerdict = 125;
inline constexpr int kExitStopped = 130;

// Binds the command line to variables. `names` are as in "-n,--namespace", or a bare upper-case
// word for a positional argument.
class Flags {
 public:
  Flags() = default;
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;
  virtual ~Flags() = default;

  virtual void Add(const std::string& names, bool& value, const std::string& help) = 0;
  virtual void Add(const std::string& names, std::string& value, const std::string& help) = 0;
  virtual void Add(const std::string& names, Strings& values, const std::string& help) = 0;
  // Not negative.
  virtual void Add(const std::string& names, std::optional<int64_t>& value,
                   const std::string& help) = 0;
  virtual void Add(const std::string& names, std::optional<Duration>& value,
                   const std::string& help) = 0;
  // `choices` are separated by spaces.
  virtual void AddChoice(const std::string& names, std::string& value, std::string_view choices,
                         const std::string& help) = 0;
  // The words after `--`.
  virtual void AddTrailing(Strings& words) = 0;
  // Of the flag that was added last.
  virtual void Required() = 0;
};

class Subcommand {
 public:
  Subcommand() = default;
  Subcommand(const Subcommand&) = delete;
  Subcommand& operator=(const Subcommand&) = delete;
  virtual ~Subcommand() = default;

  virtual void Declare(Flags& flags) = 0;
  // Fails if the arguments make no sense together.
  virtual Result<> CheckUsage() { return {}; }
  // Gives the exit code.
  virtual Async<int> Run(IoLoop& loop) = 0;
};

using SubcommandPtr = std::unique_ptr<Subcommand>;

struct SubcommandEntry {
  std::string_view name;
  std::string_view summary;
  SubcommandPtr (*make)();
  int failure_code = kExitFailure;
};

// Runs the subcommand that `words` name, and gives the exit code.
int Dispatch(std::span<const SubcommandEntry> entries, Strings words);

}  // namespace heliostat
