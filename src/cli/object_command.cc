#include "cli/object_command.h"

#include "cli/output/console.h"

namespace heliostat {

void ObjectCommand::Declare(Flags& flags) {
  std::string help = Format("A {}'s name", NounFor(kinds_.front()));
  for (size_t other = 1; other < kinds_.size(); ++other)
    help += Format(", or {}/NAME", NounFor(kinds_[other]));
  std::string placeholder = NounFor(kinds_.front());
  std::ranges::transform(placeholder, placeholder.begin(),
                         [](unsigned char c) { return std::toupper(c); });
  flags.Add(placeholder, words_, help);
  AddFlags(flags, target_options_);
}

Result<> ObjectCommand::CheckUsage() {
  TRY_ASSIGN(named_, ObjectNames::ParseOne(words_, kinds_));
  return {};
}

Async<int> ObjectCommand::Run(IoLoop& loop) {
  CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_options_, Console()));
  const bool is_bare_name = words_ == named_.names;
  CO_TRY_ASSIGN(FoundObject found,
                co_await FindObject(*target, is_bare_name ? kinds_ : std::vector{named_.kind},
                                    named_.name(), with_history_));
  co_return co_await RunOn(*target, std::move(found));
}

}  // namespace heliostat
