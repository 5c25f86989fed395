#include "cli/object_command.h"

#include "cli/output/console.h"
#include "client/runs.h"

namespace heliostat {

void ObjectCommand::Declare(Flags& flags) {
  std::string help = Format("A {}'s name", NounFor(kinds_.front()));
  if (kinds_.front() == Kind::kRayJob) help += ", or the id of a run such as train@3";
  for (size_t other = 1; other < kinds_.size(); ++other)
    help += Format(", or {}/NAME", NounFor(kinds_[other]));
  std::string placeholder = NounFor(kinds_.front());
  std::ranges::transform(placeholder, placeholder.begin(),
                         [](unsigned char c) { return std::toupper(c); });
  flags.Add(placeholder, words_, help);
  if (traits_.takes_several)
    flags.Add("-l,--selector SELECTOR", selector_,
              "Choose by labels instead of names, such as team=vision");
  AddFlags(flags, target_options_);
}

Strings ObjectCommand::TakeWordsAfterName() {
  // The name takes two words in `cluster NAME`, and one in `cluster/NAME` or by itself.
  const Result<ObjectNames> kind = ObjectNames::Parse({words_.empty() ? "" : words_.front()});
  const size_t length = std::min<size_t>(kind && kind->names.empty() ? 2 : 1, words_.size());
  Strings rest(words_.begin() + static_cast<ptrdiff_t>(length), words_.end());
  words_.resize(length);
  return rest;
}

Result<> ObjectCommand::CheckUsage() {
  if (!traits_.takes_several || (words_.empty() && selector_.empty())) {
    TRY_ASSIGN(named_, ObjectNames::ParseOne(words_, kinds_));
    return {};
  }
  if (selector_.empty()) {
    TRY_ASSIGN(named_, ObjectNames::Parse(words_, kinds_.front()));
  } else {
    const Result<ObjectNames> kind =
        words_.empty() ? ObjectNames{kinds_.front()} : ObjectNames::Parse(words_);
    if (!kind || !kind->names.empty())
      return Fail(Code::kInvalid, "give either names or --selector");
    named_ = *kind;
  }
  if (std::ranges::count(kinds_, named_.kind) == 0)
    return Fail(Code::kInvalid, "this command cannot be used on a {}", NounFor(named_.kind));
  return {};
}

Async<int> ObjectCommand::Run(IoLoop& loop) {
  CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
  std::vector<FoundObject> all;
  if (!selector_.empty()) {
    CO_TRY_ASSIGN(const Objects selected,
                  co_await ListObjects(*target, {named_.kind, target->ns(), selector_}));
    if (selected.empty())
      co_return Fail(Code::kNotFound, "no {} in namespace {} matches {}", NounFor(named_.kind),
                     target->ns(), selector_);
    for (const Object& object : selected) all.push_back({named_.kind, object});
  }
  const bool are_bare_names = words_ == named_.names;
  for (const std::string& name : named_.names) {
    CO_TRY_ASSIGN(
        all.emplace_back(),
        co_await FindObject(*target, are_bare_names ? kinds_ : std::vector{named_.kind}, name,
                            traits_.with_history || (traits_.takes_several && IsRunId(name))));
  }
  co_return co_await RunOnAll(*target, std::move(all));
}

Async<int> ObjectCommand::RunOnAll(Target& target, std::vector<FoundObject> all) {
  int first_code = 0;
  for (FoundObject& found : all) {
    CO_TRY_ASSIGN(const int code, co_await RunOn(target, std::move(found)));
    if (first_code == 0) first_code = code;
  }
  co_return first_code;
}

}  // namespace heliostat
