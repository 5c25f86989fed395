// The only file that sees CLI11, which is slow to compile.
#include "cli/subcommand.h"

#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "api/field.h"
#include "cli/output/console.h"

namespace heliostat {
namespace {

class ParsedFlags : public Flags {
 public:
  explicit ParsedFlags(const SubcommandEntry& entry)
      : usage_{.command = Format("heliostat {}", entry.name),
               .arguments = std::string(entry.arguments),
               .summary = std::string(entry.summary),
               .example = std::string(Trim(Format("heliostat {} {}", entry.name, entry.example)))} {
  }

  const Usage& usage() const { return usage_; }

  void Add(const std::string& names, bool& value, const std::string& help) override {
    usage_.parameters.push_back({Split(names, ','), "", help});
    last_ = app_.add_flag(names, value);
  }

  void Add(const std::string& names, std::string& value, const std::string& help) override {
    const Halves flag = Cut(names, " ");
    AddText(std::string(flag.before), help, std::string(flag.after),
            [&value](const std::string& text) {
              value = text;
              return true;
            });
  }

  void Add(const std::string& names, Strings& values, const std::string& help) override {
    const Halves flag = Cut(names, " ");
    Describe(std::string(flag.before), std::string(flag.after), help);
    last_ = app_.add_option(std::string(flag.before), [&values](const Strings& texts) {
      values = texts;
      return true;
    });
    last_->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (!names.starts_with('-')) last_->expected(0, -1)->allow_extra_args();
  }

  void Add(const std::string& names, std::optional<int64_t>& value,
           const std::string& help) override {
    AddText(names, help, "N", [&value](const std::string& text) {
      value = ParseInt(text);
      return value && *value >= 0 && *value <= INT32_MAX;
    });
  }

  void Add(const std::string& names, std::optional<Duration>& value,
           const std::string& help) override {
    AddText(names, help, "DURATION", [&value](const std::string& text) {
      value = ParseDuration(text);
      return value.has_value();
    });
  }

  void AddChoice(const std::string& names, std::string& value, std::string_view choices,
                 const std::string& help) override {
    AddText(names, help, Join(Words(choices), "|"),
            [&value, words = Words(choices)](const std::string& text) {
              value = text;
              return std::ranges::count(words, text) > 0;
            });
  }

  void AddTrailing(Strings& words) override { trailing_ = &words; }
  void Required() override { last_->required(); }

  // Returns whether the command should run, which is false after --help.
  Result<bool> Parse(Strings words) {
    if (const auto dashes = std::ranges::find(words, "--");
        trailing_ != nullptr && dashes != words.end()) {
      trailing_->assign(dashes + 1, words.end());
      words.erase(dashes, words.end());
    }
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::CallForHelp&) {
      Print(usage_.Help());
      return false;
    } catch (const CLI::ParseError& error) {
      return Fail(Code::kInvalid, "{}", complaint_.empty() ? error.what() : complaint_);
    }
    return true;
  }

 private:
  void Describe(const std::string& names, const std::string& type, const std::string& help) {
    CHECK(!type.empty() || !names.starts_with('-'));
    usage_.parameters.push_back({Split(names, ','), names.starts_with('-') ? type : "", help});
  }

  void AddText(const std::string& names, const std::string& help, const std::string& type,
               const std::function<bool(const std::string&)>& take) {
    const auto convert = [this, names, type, take](const Strings& texts) {
      if (take(texts.back())) return true;
      complaint_ = Format("{} takes {}, not \"{}\"", Split(names, ',').back(), type, texts.back());
      return false;
    };
    Describe(names, type, help);
    last_ = app_.add_option(names, convert);
    if (names.starts_with('-')) last_->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  Usage usage_;
  CLI::App app_;
  CLI::Option* last_ = nullptr;
  Strings* trailing_ = nullptr;
  std::string complaint_;
};

Usage DescribeOne(const SubcommandEntry& entry) {
  ParsedFlags flags(entry);
  if (entry.describe != nullptr) return entry.describe(flags.usage().command);
  const SubcommandPtr command = entry.make();
  command->Declare(flags);
  return flags.usage();
}

std::string Overview(std::span<const CommandGroup> groups) {
  std::string text =
      "Heliostat runs Ray jobs and services, on this machine or on Kubernetes.\n\n"
      "Usage: heliostat COMMAND [ARG...]\n"
      "Example: heliostat run --workers 2 --working-dir . -- python train.py\n";
  for (const CommandGroup& group : groups) {
    text += Format("\n{}:\n", group.heading);
    for (const SubcommandEntry& entry : group.entries)
      text += Format("  {:<14}{}\n", entry.name, DescribeOne(entry).summary);
  }
  return text +
         "\nCommands act on this machine, unless --context names a Kubernetes cluster.\n"
         "`heliostat COMMAND --help` lists a command's flags.\n";
}

int Run(const SubcommandEntry& entry, Strings words) {
  if (entry.run != nullptr) return entry.run(Format("heliostat {}", entry.name), words);
  const SubcommandPtr command = entry.make();
  ParsedFlags flags(entry);
  command->Normalize(words);
  command->Declare(flags);
  const Result<bool> should_run = flags.Parse(std::move(words));
  if (should_run && !*should_run) return 0;
  if (const Result<> usage = should_run ? command->CheckUsage() : Failure(should_run.error());
      !usage) {
    Say("{}\nSee `heliostat {} --help`.", usage.error().message, entry.name);
    return kExitUsage;
  }
  IoLoop loop;
  const Result<int> code = loop.Run(command->Run(loop));
  if (!code && !code.error().message.empty()) Say("{}", code.error().message);
  if (code == 0 && HasLostOutput()) return entry.failure_code;
  return code.value_or(entry.failure_code);
}

}  // namespace

std::vector<Usage> DescribeAll(std::span<const CommandGroup> groups) {
  std::vector<Usage> all;
  for (const CommandGroup& group : groups)
    std::ranges::transform(group.entries, std::back_inserter(all), DescribeOne);
  return all;
}

bool IsTargetFlag(std::string_view word) {
  static const Strings kTargetFlags = Words("-n --namespace --context --kubeconfig");
  return std::ranges::count(kTargetFlags, Cut(word, "=").before) > 0;
}

void MoveCommandToFront(Strings& words) {
  size_t position = 0;
  while (position < words.size() && IsTargetFlag(words[position]))
    position += words[position].contains('=') ? 1 : 2;
  if (position >= words.size()) return;
  const auto command = words.begin() + static_cast<ptrdiff_t>(position);
  std::rotate(words.begin(), command, command + 1);
}

int Dispatch(std::span<const CommandGroup> groups, Strings words) {
  if (words.empty()) {
    Tell(Overview(groups));
    return kExitUsage;
  }
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
  MoveCommandToFront(words);
  const std::string name = words[0];
  if (name == "help" || name == "-h" || name == "--help")
    return Print(Overview(groups)) ? 0 : kExitFailure;
  if (name == "version" || name == "--version")
    return Print(VersionLine("heliostat")) ? 0 : kExitFailure;
  Strings names;
  for (const CommandGroup& group : groups) {
    for (const SubcommandEntry& entry : group.entries) {
      if (entry.name == name) return Run(entry, Strings(words.begin() + 1, words.end()));
      names.emplace_back(entry.name);
    }
  }
  Say("there is no command \"{}\"{}\nSee `heliostat --help`.", name, Suggestion(name, names));
  return kExitUsage;
}

}  // namespace heliostat
