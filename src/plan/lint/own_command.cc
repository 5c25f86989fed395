// A Ray container keeps its own command if that mentions `ray start`, or if the annotation
// ray.io/overwrite-container-cmd says so. The command must then start Ray itself, and keep running.
#include <algorithm>

#include "api/cluster/start_command.h"
#include "api/labels.h"
#include "plan/lint/rules.h"
#include "plan/pods/pod_builder.h"

namespace heliostat::lint {
namespace {

// Any program that is not listed here might start Ray.
bool CannotStartRay(const ShellCommand& command) {
  static const Strings kPrograms = Words(
      ": apt apt-get cat cd chmod cp echo exit export ln ls mkdir pip pip3 printf set sleep tail "
      "touch true ulimit");
  return command.words.empty() || (std::ranges::count(kPrograms, command.words.front().text) > 0 &&
                                   std::ranges::none_of(command.words, [](const ShellWord& word) {
                                     return word.text.contains("$(") || word.text.contains('`');
                                   }));
}

// Returns whether it reported something.
bool CheckWithoutShell(const RayNode& node, const Strings& words) {
  const bool is_ray = FindRayStart(node.own_script.commands.front()) == 0;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string& word = words[index];
    const bool needs_shell = word.contains('$') && !word.contains("$(");
    if (index == 0 ? !needs_shell && !word.contains("ray start") : !needs_shell || !is_ray)
      continue;
    node.WordAt(index).Report(
        "needs a shell, but this container's command runs as it is written; set command: [bash, "
        "-c], and give the whole line as one item of `args`");
    return true;
  }
  return false;
}

// A shell does not parse the result of $NAME again, so quotes and references in it stay as text.
void CheckGeneratedCommandIsParsed(const RayNode& node) {
  const auto runs_variable = [](const ShellCommand& command) {
    const size_t first = !command.words.empty() && command.words[0].text == "exec" ? 1 : 0;
    if (first >= command.words.size()) return false;
    const std::string& text = command.words[first].text;
    return text == Format("${}", kStartCommandVariable) ||
           text == Format("${{{}}}", kStartCommandVariable);
  };
  if (std::ranges::none_of(node.own_script.commands, runs_variable)) return;
  for (const auto& [flag, value] : RayStartParams(node.cluster, node.spec)) {
    if (value.find_first_of("'\"$") == std::string::npos || value.contains("$(")) continue;
    return node.WordAt(node.script_index)
        .Report(
            "passes --{}={} to Ray literally, since a shell does not parse the value of a "
            "variable; write eval \"${}\"",
            flag, value, kStartCommandVariable);
  }
}

void CheckOwnFlags(const RayNode& node) {
  const Field field = node.WordAt(node.script_index);
  if (node.spec.is_head && !node.flags.contains("head"))
    field.Report("runs `ray start` without --head, so the cluster has no head; add --head");
  if (!node.spec.is_head && !node.flags.contains("address") && !node.flags.contains("head")) {
    field.Report(
        "runs `ray start` without --address, so the worker cannot start; add "
        "--address=$RAY_ADDRESS");
  }
  std::vector<ShellCommand> commands = node.own_script.commands;
  std::erase_if(commands, [](const ShellCommand& command) { return command.empty(); });
  // A program that wraps `ray start` may go on running.
  if (!node.flags.contains("block") && FindRayStart(commands.back()) == 0) {
    field.Report(
        "ends with a `ray start` that has no --block, so the container exits as soon as Ray is up; "
        "add --block");
  }
}

}  // namespace

void CheckOwnCommand(const RayNode& node) {
  if (!node.keeps_own_command) return;
  const Strings words = CommandLineOf(node.container());
  if (!node.container()["command"][0].exists()) {
    // The entrypoint of another image may start Ray, or run the arguments.
    if (words.empty() && node.container()["image"].Text().contains("rayproject/ray")) {
      node.container()["command"].Report(
          "is not set, and {} keeps the operator from setting it, so nothing starts Ray; remove "
          "the annotation",
          annotation::kOverwriteCommand);
    }
    return;
  }
  if (!node.has_shell && CheckWithoutShell(node, words)) return;
  const Field script = node.WordAt(node.script_index);
  if (node.has_shell && words[node.script_index] == "ray") {
    script.Report("is all that the shell's `-c` gets; give the whole line as one item of `args`");
  } else if (node.own_script.open_quote != '\0') {
    script.Report("has a {} that is never closed, so the shell stops there; close it, or escape it",
                  node.own_script.open_quote);
  } else if (!node.own_script.is_partial &&
             std::ranges::all_of(node.own_script.commands, CannotStartRay)) {
    script.Report(
        "never starts Ray, and replaces the operator's command because {}; end it with eval "
        "\"${}\"",
        Join(words, " ").contains("ray start") ? "it mentions `ray start`"
                                               : Format("of {}", annotation::kOverwriteCommand),
        kStartCommandVariable);
  } else if (node.has_own_flags) {
    CheckOwnFlags(node);
  } else {
    CheckGeneratedCommandIsParsed(node);
  }
}

}  // namespace heliostat::lint
