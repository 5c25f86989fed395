#include "cli/object_command.h"

namespace heliostat {

void ObjectCommand::Declare(Flags& flags) {
  std::string help = "A " + NounFor(kinds_.front());
  for (size_t other = 1; other < kinds_.size(); ++other)
    help += Format(", or {}/NAME", NounFor(kinds_[other]));
  flags.Add("NAME", words_, help);
  target_flags_.Declare(flags);
}

Result<> ObjectCommand::CheckUsage() {
  TRY_ASSIGN(named_, ObjectNames::ParseOne(words_, kinds_));
  return {};
}

Async<int> ObjectCommand::Run(IoLoop& loop) {
  CO_TRY_ASSIGN(const TargetPtr target, Target::Open(loop, target_flags_));
  Result<Object> object = co_await target->Get(named_.kind, named_.name());
  const bool kind_was_left_out = words_[0] == named_.name() && words_.size() == 1;
  for (size_t other = 1;
       kind_was_left_out && other < kinds_.size() && FailedWith(object, Code::kNotFound); ++other) {
    if (Result<Object> found = co_await target->Get(kinds_[other], named_.name())) {
      named_.kind = kinds_[other];
      object = std::move(found);
    }
  }
  CO_TRY(object);
  co_return co_await RunOn(*target, named_.kind, *std::move(object));
}

Async<Object> ClusterOf(Target& target, Kind kind, Object object) {
  if (kind == Kind::kRayCluster) co_return object;
  const std::string name = object["status"]["rayClusterName"].Text();
  if (!name.empty()) {
    Result<Object> cluster = co_await target.Get(Kind::kRayCluster, name);
    if (!FailedWith(cluster, Code::kNotFound)) co_return cluster;
  }
  co_return Fail(Code::kNotFound, "job {} has no cluster; it is {}", object.name(),
                 object["status"]["jobDeploymentStatus"].Text("new"));
}

}  // namespace heliostat
