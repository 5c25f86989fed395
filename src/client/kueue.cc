#include "client/kueue.h"

#include "api/labels.h"
#include "api/validation.h"

namespace heliostat {

Task<bool> KueueWouldQueue(Target& target, Json job) {
  if (target.is_local()) co_return false;
  if (!Object(job).Label(label::kKueueQueue).empty()) co_return true;
  // A finished job may still have the name.
  MakeObject(At(job, {"metadata"})).erase("name");
  At(job, {"metadata", "generateName"}) = "preview-";
  QuoteFractions(Kind::kRayJob, job);
  const Result<Object> admitted =
      co_await target.store().DryRunCreate(Kind::kRayJob, std::move(job));
  co_return admitted && (*admitted)["spec"]["suspend"].IsTrue();
}

}  // namespace heliostat
