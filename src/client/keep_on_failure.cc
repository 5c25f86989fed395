#include "client/keep_on_failure.h"

#include "api/job/spec.h"
#include "api/labels.h"
#include "client/kueue.h"
#include "plan/job/warm_cluster.h"

namespace heliostat {

Result<> AskToKeepOnFailure(Json& job) {
  if (!JobSpec::Read(JsonView(job)["spec"]).owns_cluster()) {
    return Fail(
        Code::kInvalid,
        "--keep-on-failure cannot be used with clusterSelector, since that cluster is kept anyway");
  }
  Json& time = At(job, {"metadata", "annotations", annotation::kKeepOnFailure});
  if (time.is_null()) time = FormatDuration(kKeptFor);
  return {};
}

Async<> CheckMayKeepOnFailure(Target& target, Json job) {
  if (!JsonView(job)["metadata"]["annotations"][annotation::kKeepOnFailure].exists()) co_return {};
  if (!co_await KueueWouldQueue(target, std::move(job))) co_return {};
  co_return Fail(Code::kInvalid,
                 "--keep-on-failure cannot be used with a job that Kueue queues, since the kept "
                 "cluster would hold nodes that its quota no longer counts");
}

}  // namespace heliostat
