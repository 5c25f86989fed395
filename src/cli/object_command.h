#pragma once

#include "cli/flags.h"
#include "cli/object_names.h"
#include "client/objects.h"

namespace heliostat {

// A command about one object, such as `heliostat stop JOB`.
class ObjectCommand : public Subcommand {
 public:
  // A bare name is looked for among each of `kinds` in turn. With `with_history`, the object may be
  // a job that only history remembers.
  explicit ObjectCommand(std::vector<Kind> kinds, bool with_history = false)
      : kinds_(std::move(kinds)), with_history_(with_history) {}

  void Declare(Flags& flags) override;
  Result<> CheckUsage() override;
  Async<int> Run(IoLoop& loop) final;

 private:
  virtual Async<int> RunOn(Target& target, FoundObject found) = 0;

  std::vector<Kind> kinds_;
  bool with_history_;
  Strings words_;
  ObjectNames named_;
  TargetOptions target_options_;
};

}  // namespace heliostat
