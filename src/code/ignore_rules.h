#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "code/glob.h"

namespace heliostat {

// The rules of one kind of ignore file, for a walk down a tree. The last rule that matches decides.
// Copy it to enter a folder.
class IgnoreRules {
 public:
  // Adds the lines of a file that stands in `folder`, which is empty or ends in a slash. Reports
  // name the file as `source`.
  void Add(std::string_view text, const std::string& folder, const std::string& source);

  // "SOURCE:LINE: PATTERN", if `path` is to be left out. It does not ask about the folders above.
  std::optional<std::string> ExcludingRule(std::string_view path, bool is_folder) const;
  // Whether a `!` rule names `path` and no rule of these leaves it out. Such a rule undoes nothing
  // here, so it can only mean that the path is wanted whatever other kinds of rule say.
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

  // The last rule that matches, of all or of those that leave out.
  const Rule* LastMatch(std::string_view path, bool is_folder, bool with_negated) const;

  std::vector<std::shared_ptr<const File>> files_;
};

}  // namespace heliostat
