// Unless a Ray container keeps its own command, the words of its `command` and `args` are joined
// with spaces and no quotes, as KubeRay joins them. A shell runs `WORDS && ulimit ...; ray start`.
#include <algorithm>
#include <cctype>

#include "api/cluster/start_command.h"
#include "base/json/text.h"
#include "base/time.h"
#include "plan/lint/rules.h"

namespace heliostat::lint {
namespace {

// The script of `sh -c` survives only if its first command is one word. The outer shell then runs
// the other commands.
bool LosesWords(const std::string& script) {
  const ShellCommand first = ShellScript::Parse(script).commands.front();
  return first.words.size() != 1;
}

std::optional<size_t> FindPythonProgram(const Strings& words) {
  for (size_t index = 2; index < words.size(); ++index) {
    const std::string& program = words[index - 2];
    if (words[index - 1] == "-c" && program.substr(program.rfind('/') + 1).starts_with("python"))
      return index;
  }
  return std::nullopt;
}

// Whether `word` is like numpy>=1.26, of which a shell makes a redirection.
bool IsVersionBound(const std::string& word) {
  const size_t sign = word.find_first_of("<>");
  return sign != std::string::npos && sign > 0 && sign + 1 < word.size() &&
         std::isalpha(static_cast<unsigned char>(word.front())) != 0 &&
         word.find_first_of(" \t\n'\"\\") == std::string::npos &&
         std::string_view("=0123456789").contains(word[sign + 1]);
}

// Whether `word` is a JSON object, alone or after `--flag=`.
bool IsJsonArgument(const std::string& word) {
  const std::string_view value =
      word.starts_with("--") ? Cut(word, "=").after : std::string_view(word);
  return value.starts_with("{\"") && ParseJson(value).has_value();
}

// Returns the index of a word that joining changes, and what then happens.
std::optional<std::pair<size_t, std::string>> FindMangledWord(const Strings& words) {
  if (const auto index = FindShellScript(words); index && LosesWords(words[*index])) {
    return std::pair(*index,
                     "the shell's `-c` gets only the first word of this script; remove the shell "
                     "from `command`, since bash runs the script anyway");
  }
  if (const auto index = FindPythonProgram(words)) {
    const ShellScript program = ShellScript::Parse(words[*index]);
    if (program.commands.size() > 1 || program.commands.front().words.size() > 1) {
      return std::pair(*index,
                       "Python's `-c` gets only the first word of this program; put the program in "
                       "shell quotes, inside the YAML quotes");
    }
  }
  if (const auto json = std::ranges::find_if(words, IsJsonArgument); json != words.end()) {
    return std::pair(json - words.begin(),
                     "the shell removes the quotes of this JSON; put it in single quotes, inside "
                     "the YAML quotes");
  }
  const auto bound = std::ranges::find_if(words, IsVersionBound);
  if (bound == words.end()) return std::nullopt;
  return std::pair(bound - words.begin(),
                   Format("the shell reads this as a redirection; write \"'{}'\"", *bound));
}

// Says why no `&& ray start` can follow `text`, or returns "".
std::string ExplainBrokenEnd(const std::string& text) {
  const ShellScript script = ShellScript::Parse(text);
  if (script.open_quote != '\0')
    return Format("has a {} that is never closed; close it, or escape it", script.open_quote);
  if (script.ends_in_comment) return "ends in a comment, which hides the rest; remove the comment";
  const size_t count = script.commands.size();
  const bool dangles = count > 1 && script.commands.back().empty() && !script.is_partial;
  const std::string last = dangles ? script.commands[count - 2].terminator : "";
  if (last == "\n" || (script.is_partial && text.ends_with('\n') && !text.ends_with("\\\n")))
    return "ends in a line break; start the YAML block with `|-` or `>-`";
  if (last == "&") return "ends in `&`; put that command and its `&` in parentheses";
  return last.empty() || last == ")" ? "" : Format("ends in `{}`; remove that", last);
}

bool NeverReturns(std::span<const ShellWord> words) {
  const auto has = [&](std::string_view text) {
    return std::ranges::count(words, text, &ShellWord::text) > 0;
  };
  const std::string& program = words.front().text;
  if (program == "exit") return true;
  if (words.size() < 2) return false;
  if (program == "sleep") {
    // A shorter sleep only delays Ray.
    const std::string& time = words[1].text;
    const Duration length = ParseDuration(time).value_or(Duration());
    return time.starts_with("inf") || time.ends_with('d') || length >= Seconds(3600);
  }
  // Any other program that replaces the shell may start Ray itself.
  if (program == "exec") return NeverReturns(words.subspan(1));
  return program == "tail" && (has("-f") || has("-F")) && has("/dev/null");
}

// Returns a command that keeps the rest from running. A script that branches is not judged.
std::string FindEndlessCommand(const ShellScript& script) {
  static const Strings kBranching = Words("if case while until for function { [ [[ test");
  const std::vector<ShellCommand>& commands = script.commands;
  for (size_t index = 0; index < commands.size(); ++index) {
    const ShellCommand& command = commands[index];
    if (command.terminator == "(" || command.terminator == "||") break;
    if (command.words.empty()) continue;
    if (std::ranges::count(kBranching, command.words.front().text) > 0) break;
    // After `&&`, an exit is conditional.
    const bool is_conditional = index > 0 && commands[index - 1].terminator == "&&";
    if (!NeverReturns(command.words) || (is_conditional && command.words.front().text == "exit"))
      continue;
    // A list that ends in `&` runs in the background.
    while (commands[index].terminator == "&&" || commands[index].terminator == "|") ++index;
    if (commands[index].terminator == "&") continue;
    Strings texts;
    for (const ShellWord& word : command.words) texts.push_back(word.text);
    return Join(texts, " ");
  }
  return "";
}

}  // namespace

void CheckJoinedWords(const RayNode& node) {
  if (node.keeps_own_command) return;
  if (const auto mangled = FindMangledWord(CommandLineOf(node.container()))) {
    node.WordAt(mangled->first)
        .Report("`command` and `args` are joined with no quotes and run before `ray start`, so {}",
                mangled->second);
  }
}

void CheckJoinedCommandEnds(const RayNode& node) {
  const Strings words = CommandLineOf(node.container());
  const std::string text = Join(words, " ");
  if (node.keeps_own_command || Trim(text).empty()) return;
  const Field last = node.WordAt(words.size() - 1);
  if (const std::string reason = ExplainBrokenEnd(text); !reason.empty()) {
    last.Report("Ray never starts, since `&& ... ray start` is appended to a command that {}",
                reason);
  } else if (const std::string endless = FindEndlessCommand(ShellScript::Parse(text));
             !endless.empty() && !text.contains(kStartCommandVariable)) {
    last.Report(
        "Ray never starts, since `ray start` runs only after `{}`; remove that, as Ray keeps the "
        "container running",
        endless);
  }
}

}  // namespace heliostat::lint
