// Reading an object while noting what is wrong with it, and where.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/core/name_rules.h"
#include "base/format.h"
#include "base/json/json.h"

namespace heliostat {

// Something to say about one field of an object.
struct Problem {
  // "spec.workerGroupSpecs[0].replicas: must not be negative".
  std::string ToString() const;
  std::string PathText() const;

  Strings path;  // A step into a list is the index in decimal.
  std::string message;
  std::string_view rule = "";  // An id from docs/check.md, which is never renamed.
};

using Problems = std::vector<Problem>;

// One line, for a status or an API error.
std::string Summarize(const Problems& problems);

// A value that knows its path. The value and the list of problems must outlive it.
class Field : public JsonView {
 public:
  // More are dropped: a generated file can repeat one mistake without end.
  static constexpr size_t kMaxProblems = 50;

  Field(JsonView root, Problems& problems) : JsonView(root), problems_(&problems) {}

  Field operator[](std::string_view key) const;
  Field operator[](int index) const;
  // The items of a list, or the values of a mapping.
  std::vector<Field> Children() const;
  // The same field. What is reported of it and of its children bears this id, a literal.
  Field Under(std::string_view rule) const;
  // Its key or index.
  const std::string& step() const { return path_.back(); }

  template <typename... Args>
  void Report(fmt::format_string<Args...> format, Args&&... args) const {
    Check(Format(format, std::forward<Args>(args)...));
  }
  void Check(const Complaint& complaint) const;
  // Reports `why` under the rule ConflictingFields, if this field is set.
  void Forbid(std::string_view why) const;
  // For the checks of name_rules.h. `subject` starts the message, if the name is not the value.
  void CheckName(const Complaint& complaint, std::string_view subject = "") const;

 private:
  Field Child(JsonView value, std::string_view step) const;

  Problems* problems_;
  Strings path_;
  std::string_view rule_;
};

// `; did you mean "x"?`, or nothing.
std::string Suggestion(std::string_view word, const Strings& candidates);

}  // namespace heliostat
