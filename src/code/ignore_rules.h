#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "code/glob.h"

namespace heliostat {

// The rules from one kind of ignore file, such as .gitignore, during a walk of a tree. The last
// matching rule wins. Make a copy before adding the rules of a subfolder.
class IgnoreRules {
 public:
  // Adds the rules of an ignore file in `folder`, which is empty or ends in a slash. Messages refer
  // to the file as `source`.
  void Add(std::string_view text, const std::string& folder, const std::string& source);

  // Returns "SOURCE:LINE: PATTERN" if a rule excludes `path`. Parent folders are not checked.
  std::optional<std::string> ExcludingRule(std::string_view path, bool is_folder) const;
  // Whether a `!` rule matches `path` and no rule here excludes it. Such a `!` rule has nothing to
  // undo, so it is taken to mean that the path must ship even if .gitignore says otherwise.
  bool ForceIncludes(std::string_view path, bool is_folder) const;

 private:
  struct Rule {
    Glob glob;
    bool is_negated;
    bool is_anchored;
    bool wants_folder;
    std::string description;
  };
  struct File {
    std::string folder;
    std::vector<Rule> rules;
  };

  // Returns the last rule that matches. `!` rules count only if `with_negated` is set.
  const Rule* LastMatch(std::string_view path, bool is_folder, bool with_negated) const;

  std::vector<std::shared_ptr<const File>> files_;
};

}  // namespace heliostat
