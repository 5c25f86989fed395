#include "api/core/selector.h"

#include <algorithm>

#include "api/core/name_rules.h"

namespace heliostat {

Selector::Term Selector::ParseTerm(std::string_view text) {
  if (const Halves set = Cut(text, "("); set.found && set.after.ends_with(')')) {
    const Strings words = Words(set.before);
    if (words.size() != 2 || (words[1] != "in" && words[1] != "notin")) return {};
    Term term{.key = words[0], .negated = words[1] == "notin"};
    for (const std::string& value : Split(set.after.substr(0, set.after.size() - 1), ',')) {
      term.values.emplace_back(Trim(value));
    }
    return term.values.empty() ? Term() : term;
  }
  for (const std::string_view sign : {"!=", "==", "="}) {
    if (const Halves pair = Cut(text, sign); pair.found) {
      return {std::string(Trim(pair.before)), {std::string(Trim(pair.after))}, sign == "!="};
    }
  }
  const bool negated = text.starts_with('!');
  return {.key = std::string(Trim(text.substr(negated ? 1 : 0))), .negated = negated};
}

Result<Selector> Selector::Parse(std::string_view text) {
  Selector selector;
  while (!Trim(text).empty()) {
    // A comma between parentheses does not end a term.
    const size_t from = text.find('(') < text.find(',') ? text.find(')') : 0;
    const size_t end = std::min(text.find(',', from), text.size());
    const std::string_view written = Trim(text.substr(0, end));
    Term term = ParseTerm(written);
    const auto is_bad = [](const std::string& value) { return CheckLabelValue(value).has_value(); };
    if (CheckLabelKey(term.key) || std::ranges::any_of(term.values, is_bad)) {
      return Fail(Code::kInvalid, "\"{}\" is not a label selector such as key=value", written);
    }
    selector.terms_.push_back(std::move(term));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return selector;
}

bool Selector::Matches(const Object& object) const {
  return std::ranges::all_of(terms_, [&](const Term& term) {
    const JsonView value = object.metadata()["labels"][term.key];
    const bool found = value.exists() &&
                       (term.values.empty() || std::ranges::count(term.values, value.Text()) > 0);
    return found != term.negated;
  });
}

bool Selects(const Object& service, const Object& pod) {
  const StringMap selector = service["spec"]["selector"].TextFields();
  for (const auto& [key, value] : selector) {
    if (pod.Label(key) != value) return false;
  }
  return !selector.empty() && service.ns() == pod.ns();
}

}  // namespace heliostat
