#include "cli/completion.h"

#include <algorithm>

#include "cli/subcommand.h"

namespace heliostat {
namespace {

const Usage::Parameter* FindFlag(const Usage& usage, std::string_view name) {
  const auto found = std::ranges::find_if(usage.parameters, [name](const Usage::Parameter& known) {
    return known.is_flag() && std::ranges::count(known.names, name) > 0;
  });
  return found == usage.parameters.end() ? nullptr : &*found;
}

Strings LongFlags(const Usage& usage) {
  Strings names;
  for (const Usage::Parameter& parameter : usage.parameters) {
    if (parameter.is_flag()) names.push_back(parameter.names.back());
  }
  return names;
}

Strings Choices(const Usage::Parameter* flag, const std::string& prefix) {
  // Upper-case words, as in DIR|URI, are placeholders and not choices.
  if (flag == nullptr || flag->value != Lower(flag->value)) return {};
  Strings choices = Split(flag->value, '|');
  for (std::string& choice : choices) choice.insert(0, prefix);
  return choices;
}

Strings NamesOfObjects(const std::string& kind, Strings target, const RunSelf& ask) {
  target.insert(target.begin(), {"get", kind, "--output=name"});
  Strings names = Words(ask(target));
  for (std::string& name : names) name = std::string(Cut(name, "/").after);
  return names;
}

// `earlier` are the finished words after the command.
Strings Candidates(const Usage& usage, const Strings& earlier, const std::string& last,
                   const RunSelf& ask) {
  Strings positionals;
  Strings target;
  for (auto word = earlier.begin(); word != earlier.end();) {
    if (*word == "--") return {};
    const Usage::Parameter* flag = FindFlag(usage, *word);
    const bool takes_next = flag != nullptr && !flag->value.empty();
    if (takes_next && word + 1 == earlier.end()) return Choices(flag, "");
    const auto next = word + (takes_next ? 2 : 1);
    if (IsTargetFlag(*word)) target.insert(target.end(), word, next);
    if (!word->starts_with('-')) positionals.push_back(*word);
    word = next;
  }
  if (last.starts_with('-')) {
    const Halves flag = Cut(last, "=");
    if (!flag.found) return LongFlags(usage);
    return Choices(FindFlag(usage, flag.before), std::string(flag.before) + "=");
  }
  if (usage.arguments.starts_with("KIND")) {
    if (positionals.empty()) return {"jobs", "services", "cronjobs", "clusters", "pods"};
    return NamesOfObjects(positionals.front(), target, ask);
  }
  const bool takes_more = usage.arguments.starts_with("JOB...") ||
                          (usage.arguments == "JOB JOB" && positionals.size() < 2);
  if (!positionals.empty() && !takes_more) return {};
  if (usage.arguments.starts_with("JOB")) return NamesOfObjects("jobs", target, ask);
  if (usage.arguments.starts_with("CLUSTER")) return NamesOfObjects("clusters", target, ask);
  return {};
}

}  // namespace

Strings Complete(std::span<const Usage> commands, Strings words, const RunSelf& ask) {
  const std::string last = words.back();
  words.pop_back();
  MoveCommandToFront(words);
  Strings candidates;
  for (const Usage& usage : commands) {
    const std::string name(Cut(usage.command, " ").after);
    if (words.empty() || words.front() == "help" || IsTargetFlag(words.front())) {
      candidates.push_back(name);
    } else if (words.front() == name) {
      candidates = Candidates(usage, {words.begin() + 1, words.end()}, last, ask);
    }
  }
  std::erase_if(candidates, [&last](const std::string& word) { return !word.starts_with(last); });
  return candidates;
}

}  // namespace heliostat
