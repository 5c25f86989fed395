#include "cli/object_names.h"

#include <algorithm>
#include <array>

#include "api/field.h"
#include "client/runs.h"

namespace heliostat {
namespace {

constexpr std::array kKinds = {Kind::kRayJob,     Kind::kRayService, Kind::kRayCronJob,
                               Kind::kRayCluster, Kind::kPod,        Kind::kService,
                               Kind::kConfigMap,  Kind::kSecret};

Result<Kind> ReadKind(std::string_view word) {
  std::string noun = Lower(Cut(word, ".ray.io").before);
  if (noun.starts_with("ray")) noun.erase(0, 3);
  Strings plurals;
  for (const Kind kind : kKinds) {
    plurals.push_back(NounFor(kind) + "s");
    if (noun == NounFor(kind) || noun == plurals.back()) return kind;
  }
  return Fail(Code::kInvalid, "\"{}\" is not one of {}{}", word, Join(plurals, ", "),
              Suggestion(noun, plurals));
}

}  // namespace

std::string NounFor(Kind kind) {
  // A "service" is a RayService, so Kubernetes' own goes by kubectl's short name for it.
  if (kind == Kind::kService) return "svc";
  const std::string noun = Lower(NameOf(kind));
  return noun.starts_with("ray") ? noun.substr(3) : noun;
}

Result<ObjectNames> ObjectNames::Parse(const Strings& words, std::optional<Kind> default_kind) {
  if (words.empty())
    return Fail(Code::kInvalid, "name a kind: job, service, cronjob, cluster or pod");
  ObjectNames parsed;
  if (words[0].contains('/')) {
    TRY_ASSIGN(parsed.kind, ReadKind(Cut(words[0], "/").before));
    for (const std::string& word : words) {
      if (ReadKind(Cut(word, "/").before).value_or(Kind::kEvent) != parsed.kind) {
        return Fail(Code::kInvalid, "\"{}\" is not a {}; name one kind at a time", word,
                    NounFor(parsed.kind));
      }
      parsed.names.emplace_back(Cut(word, "/").after);
    }
  } else if (IsRunId(words[0])) {
    parsed = {Kind::kRayJob, words};
  } else if (default_kind && (words.size() == 1 || !ReadKind(words[0]))) {
    parsed = {*default_kind, words};
  } else {
    TRY_ASSIGN(parsed.kind, ReadKind(words[0]));
    parsed.names.assign(words.begin() + 1, words.end());
  }
  for (const std::string& name : parsed.names) {
    const Halves id = parsed.kind == Kind::kRayJob ? Cut(name, "@") : Halves{name};
    if (id.found && CheckDnsLabel(id.after))
      return Fail(Code::kInvalid, "\"{}\" is not the id of a run, such as train@3", name);
    if (const Complaint complaint = CheckDnsName(id.before))
      return Fail(Code::kInvalid, "the name \"{}\" {}", name, *complaint);
  }
  return parsed;
}

Result<ObjectNames> ObjectNames::ParseOne(const Strings& words, const std::vector<Kind>& kinds) {
  Strings nouns;
  for (const Kind kind : kinds) nouns.push_back(NounFor(kind));
  const Failure wrong = Fail(Code::kInvalid, "name one {}", Join(nouns, " or "));
  if (words.empty()) return wrong;
  TRY_ASSIGN(ObjectNames parsed, Parse(words, kinds.front()));
  if (parsed.names.size() != 1 || std::ranges::count(kinds, parsed.kind) == 0) return wrong;
  return parsed;
}

}  // namespace heliostat
