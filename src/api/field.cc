#include "api/field.h"

#include "base/yaml/reader.h"

namespace heliostat {

std::string Problem::PathText() const {
  std::string text;
  for (const std::string& step : path) {
    if (ParseInt(step) || step.contains('.')) {
      text += Format("[{}]", step);
    } else {
      text += text.empty() ? step : "." + step;
    }
  }
  return text;
}

std::string Problem::ToString() const {
  return path.empty() ? message : Format("{}: {}", PathText(), message);
}

std::string Summarize(const Problems& problems) {
  Strings lines;
  for (const Problem& problem : problems) lines.push_back(problem.ToString());
  return Join(lines, "; ");
}

Field Field::Child(JsonView value, std::string_view step) const {
  Field child(value, *problems_);
  child.rule_ = rule_;
  child.path_ = path_;
  child.path_.emplace_back(step);
  return child;
}

Field Field::operator[](std::string_view key) const {
  return Child(JsonView::operator[](key), key);
}

Field Field::operator[](int index) const {
  return Child(JsonView::operator[](index), std::to_string(index));
}

std::vector<Field> Field::Children() const {
  std::vector<Field> children;
  for (const JsonView item : Items()) {
    children.push_back(Child(item, std::to_string(children.size())));
  }
  for (const auto& [key, value] : Fields()) children.push_back(Child(value, key));
  return children;
}

Field Field::Under(std::string_view rule) const {
  Field same = *this;
  same.rule_ = rule;
  return same;
}

void Field::Check(const Complaint& complaint) const {
  if (complaint && problems_->size() < kMaxProblems)
    problems_->push_back({path_, *complaint, rule_});
}

void Field::CheckAsYaml(const std::function<void(const Field&)>& check) const {
  const auto add = [this](const Problem& inner, Position position) {
    if (problems_->size() >= kMaxProblems) return;
    Problem& added = problems_->emplace_back(path_, inner.message, inner.rule, position);
    added.path.insert(added.path.end(), inner.path.begin(), inner.path.end());
  };
  const auto documents = ReadYaml(Text());
  if (!documents) {
    add({.message = "is not valid YAML: " + documents.error().message, .rule = rule_},
        documents.error().position);
  } else if (documents->size() > 1) {
    Report("must hold one YAML document, and has {}", documents->size());
  } else if (!documents->empty()) {
    Problems found;
    check(Field(documents->front().value, found).Under(rule_));
    for (const Problem& inner : found) add(inner, documents->front().source.Locate(inner.path));
  }
}

void Field::Forbid(std::string_view why) const {
  if (exists()) Under("ConflictingFields").Report("{}", why);
}

void Field::CheckName(const Complaint& complaint, std::string_view subject) const {
  if (!complaint) return;
  Under(IsTooLong(complaint) ? "NameTooLong" : "InvalidName")
      .Report("{}{}{}", subject, subject.empty() ? "" : " ", *complaint);
}

std::string Suggestion(std::string_view word, const Strings& candidates) {
  const std::optional<std::string> meant = ClosestMatch(word, candidates);
  return meant ? Format("; did you mean \"{}\"?", *meant) : "";
}

}  // namespace heliostat
