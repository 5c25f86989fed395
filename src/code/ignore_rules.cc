#include "code/ignore_rules.h"

#include "base/encoding.h"
#include "base/format.h"
#include "base/text.h"

namespace heliostat {
namespace {

// Strips trailing spaces, except one that is escaped with a backslash.
std::string_view WithoutTrailingSpaces(std::string_view line) {
  size_t length = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const bool is_escape = line[at] == '\\' && at + 1 < line.size();
    if (is_escape) ++at;
    if (is_escape || line[at] != ' ') length = at + 1;
  }
  return line.substr(0, length);
}

}  // namespace

void IgnoreRules::Add(std::string_view text, const std::string& folder, const std::string& source) {
  text = WithoutByteOrderMark(text);
  File file{folder};
  int number = 0;
  for (const std::string& line : Split(text, '\n')) {
    ++number;
    const std::string_view written = WithoutTrailingSpaces(
        std::string_view(line).substr(0, line.size() - (line.ends_with('\r') ? 1 : 0)));
    if (written.empty() || written.starts_with('#')) continue;
    const bool is_negated = written.starts_with('!');
    const bool wants_folder = written.ends_with('/');
    std::string_view pattern = written.substr(is_negated ? 1 : 0);
    if (wants_folder) pattern.remove_suffix(1);
    const bool is_anchored = pattern.contains('/');
    if (pattern.starts_with('/')) pattern.remove_prefix(1);
    file.rules.push_back({Glob(pattern), is_negated, is_anchored, wants_folder,
                          Format("{}:{}: {}", source, number, written)});
  }
  if (!file.rules.empty()) files_.push_back(std::make_shared<const File>(std::move(file)));
}

const IgnoreRules::Rule* IgnoreRules::LastMatch(std::string_view path, bool is_folder,
                                                bool with_negated) const {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  for (auto file = files_.rbegin(); file != files_.rend(); ++file) {
    const std::string_view within = path.substr((*file)->folder.size());
    for (auto rule = (*file)->rules.rbegin(); rule != (*file)->rules.rend(); ++rule) {
      if ((rule->wants_folder && !is_folder) || (rule->is_negated && !with_negated) ||
          !rule->glob.Matches(rule->is_anchored ? within : name))
        continue;
      return &*rule;
    }
  }
  return nullptr;
}

std::optional<std::string> IgnoreRules::ExcludingRule(std::string_view path, bool is_folder) const {
  const Rule* rule = LastMatch(path, is_folder, /*with_negated=*/true);
  return rule == nullptr || rule->is_negated ? std::nullopt : std::optional(rule->description);
}

bool IgnoreRules::ForceIncludes(std::string_view path, bool is_folder) const {
  return LastMatch(path, is_folder, /*with_negated=*/true) != nullptr &&
         LastMatch(path, is_folder, /*with_negated=*/false) == nullptr;
}

}  // namespace heliostat
