// The only file that sees CLI11, which is slow to compile.
#include "cli/subcommand.h"

#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "api/field.h"
#include "base/version.h"
#include "cli/console.h"

namespace heliostat {
namespace {

class ParsedFlags : public Flags {
 public:
  explicit ParsedFlags(const SubcommandEntry& entry)
      : app_(std::string(entry.summary), Format("heliostat {}", entry.name)) {}

  void Add(const std::string& names, bool& value, const std::string& help) override {
    last_ = app_.add_flag(names, value, help);
  }

  void Add(const std::string& names, std::string& value, const std::string& help) override {
    AddText(names, help, "TEXT", [&value](const std::string& text) {
      value = text;
      return true;
    });
  }

  void Add(const std::string& names, Strings& values, const std::string& help) override {
    last_ = app_.add_option(
        names,
        [&values](const Strings& texts) {
          values = texts;
          return true;
        },
        help);
    last_->type_name("TEXT")->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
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

  // Gives whether the command should run: it should not after --help.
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
      Print(app_.help());
      return false;
    } catch (const CLI::ParseError& error) {
      return Fail(Code::kInvalid, "{}", complaint_.empty() ? error.what() : complaint_);
    }
    return true;
  }

 private:
  void AddText(const std::string& names, const std::string& help, const std::string& type,
               const std::function<bool(const std::string&)>& take) {
    const auto convert = [this, names, type, take](const Strings& texts) {
      if (take(texts.back())) return true;
      complaint_ = Format("{} takes {}, not \"{}\"", Split(names, ',').back(), type, texts.back());
      return false;
    };
    last_ = app_.add_option(names, convert, help)->type_name(type);
    if (names.starts_with('-')) last_->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  CLI::App app_;
  CLI::Option* last_ = nullptr;
  Strings* trailing_ = nullptr;
  std::string complaint_;
};

std::string Overview(std::span<const SubcommandEntry> entries) {
  std::string text =
      "Heliostat runs Ray jobs, on this machine or on Kubernetes.\n\nUsage: heliostat COMMAND "
      "[ARG...]\n\n";
  for (const SubcommandEntry& entry : entries)
    text += Format("  {:<11}{}\n", entry.name, entry.summary);
  return text + "\n`heliostat COMMAND --help` lists a command's flags.\n";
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
  return code.value_or(entry.failure_code);
}

// As with kubectl, the flags that choose a target may come before the command.
void MoveCommandToFront(Strings& words) {
  static const Strings kTargetFlags = Words("-n --namespace --context --kubeconfig");
  size_t position = 0;
  while (position < words.size()) {
    const Halves flag = Cut(words[position], "=");
    if (std::ranges::count(kTargetFlags, flag.before) == 0) break;
    position += flag.found ? 1 : 2;
  }
  if (position >= words.size()) return;
  const auto command = words.begin() + static_cast<ptrdiff_t>(position);
  std::rotate(words.begin(), command, command + 1);
}

}  // namespace

int Dispatch(std::span<const SubcommandEntry> entries, Strings words) {
  if (words.empty()) {
    Tell(Overview(entries));
    return kExitUsage;
  }
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
  MoveCommandToFront(words);
  const std::string name = words[0];
  if (name == "help" || name == "-h" || name == "--help")
    return Print(Overview(entries)) ? 0 : kExitFailure;
  if (name == "version" || name == "--version")
    return Print(Format("heliostat {}\n", kVersion)) ? 0 : kExitFailure;
  const auto entry = std::ranges::find(entries, name, &SubcommandEntry::name);
  if (entry != entries.end()) return Run(*entry, Strings(words.begin() + 1, words.end()));
  Strings names;
  for (const SubcommandEntry& known : entries) names.emplace_back(known.name);
  Say("there is no command \"{}\"{}\nSee `heliostat --help`.", name, Suggestion(name, names));
  return kExitUsage;
}

}  // namespace heliostat
