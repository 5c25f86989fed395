// Reads an object during validation, and collects errors with the paths of their fields.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/core/name_rules.h"
#include "base/format.h"
#include "base/json/json.h"
#include "base/yaml/source_map.h"

namespace heliostat {

// An error or warning about one field of an object.
struct Problem {
  // "spec.workerGroupSpecs[0].replicas: must not be negative".
  std::string ToString() const;
  std::string PathText() const;

  Strings path;  // A step into a list is the index in decimal.
  std::string message;
  std::string_view rule = "";  // An id from docs/reference/lint-rules.md, which is never renamed.
  // Set if `path` leads into a string that holds YAML. It is the position in that string.
  std::optional<Position> within;
};

using Problems = std::vector<Problem>;

// Joins the problems into one line, for a status or an API error.
std::string Summarize(const Problems& problems);

// A value that knows its path. The value and the list of problems must outlive it.
class Field : public JsonView {
 public:
  // Further problems are dropped, because a generated file can repeat one mistake many times.
  static constexpr size_t kMaxProblems = 50;

  Field(JsonView root, Problems& problems) : JsonView(root), problems_(&problems) {}

  Field operator[](std::string_view key) const;
  Field operator[](int index) const;
  // The items of a list, or the values of a mapping.
  std::vector<Field> Children() const;
  // Returns a copy whose problems, and its children's, carry `rule`, which must be a literal.
  Field Under(std::string_view rule) const;
  // Returns the last element of the path: a key or an index.
  const std::string& step() const { return path_.back(); }

  template <typename... Args>
  void Report(fmt::format_string<Args...> format, Args&&... args) const {
    Check(Format(format, std::forward<Args>(args)...));
  }
  void Check(const Complaint& complaint) const;
  // Parses this field's text as one YAML document, and passes that to `check`. The problems that
  // `check` reports become this field's.
  void CheckAsYaml(const std::function<void(const Field& document)>& check) const;
  // Reports `why` under the rule ConflictingFields, if this field is set.
  void Forbid(std::string_view why) const;
  // Reports a result of name_rules.h. `subject`, such as "the key", starts the message.
  void CheckName(const Complaint& complaint, std::string_view subject = "") const;

 private:
  Field Child(JsonView value, std::string_view step) const;

  Problems* problems_;
  Strings path_;
  std::string_view rule_;
};

// Returns `; did you mean "x"?`, or "" if no candidate is close.
std::string Suggestion(std::string_view word, const Strings& candidates);

}  // namespace heliostat
