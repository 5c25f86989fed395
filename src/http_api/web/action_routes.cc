#include "api/secret_variables.h"
#include "client/cron_jobs.h"
#include "client/jobs.h"
#include "client/services.h"
#include "http_api/web/call.h"

namespace heliostat::page_routes {
namespace {

// The page may show an object that has since been replaced by another of the same name.
Async<FoundObject> FindShown(const PageCall& call) {
  CO_TRY_ASSIGN(FoundObject found, co_await call.Find());
  if (found.object.uid() == call.body["uid"].Text()) co_return found;
  co_return Fail(Code::kConflict, "{} has been replaced since it was shown, so nothing was done",
                 found.object.name());
}

Async<Object> FindExisting(const PageCall& call) {
  CO_TRY_ASSIGN(const FoundObject found, co_await FindShown(call));
  if (found.exists()) co_return found.object;
  co_return Fail(Code::kNotFound, "job {} has been deleted already", found.object.name());
}

}  // namespace

Async<Json> Stop(PageCall& call) {
  CO_TRY_ASSIGN(const Object job, co_await FindExisting(call));
  CO_TRY(co_await RequestStop(call.target, {job}));
  co_return JsonObject();
}

Async<Json> Rerun(PageCall& call) {
  CO_TRY_ASSIGN(const FoundObject found, co_await FindShown(call));
  // CopyJob would take these values from the server's own environment.
  Json job = found.object.json();
  if (const Strings missing = RestoreSecretValues(job, {});
      !missing.empty() && !call.page.options.is_personal) {
    co_return Fail(Code::kInvalid,
                   "the job needs {}, which history does not keep; use `heliostat rerun --env`",
                   Join(missing, ", "));
  }
  Deployer deployer(call.target, {});
  CO_TRY_ASSIGN(ManifestSet set, co_await CopyJob(call.target, found, {}, {}, deployer));
  co_return co_await call.StartJob(deployer, std::move(set));
}

Async<Json> RunNow(PageCall& call) {
  CO_TRY_ASSIGN(const Object cron_job, co_await FindExisting(call));
  Deployer deployer(call.target, {});
  CO_TRY_ASSIGN(Json job, co_await JobFromCronJob(call.target, cron_job, deployer));
  AddCleanUp(job, call.target.listener());
  ManifestSet set;
  set.Add(std::move(job), {});
  co_return co_await call.StartJob(deployer, std::move(set));
}

Async<Json> Scale(PageCall& call) {
  const int64_t replicas = call.body["replicas"].Int().value_or(-1);
  if (replicas < 0 || replicas > INT32_MAX)
    co_return Fail(Code::kInvalid, "the replicas must be a whole number from 0 to {}", INT32_MAX);
  CO_TRY_ASSIGN(const Object cluster, co_await FindExisting(call));
  CO_TRY(co_await ScaleGroup(call.target, cluster, call.body["group"].Text(), replicas));
  co_return JsonObject();
}

Async<Json> RollBack(PageCall& call) {
  CO_TRY_ASSIGN(const Object service, co_await FindExisting(call));
  CO_TRY(co_await RollBackService(call.target, service, call.body["revision"].Int()));
  co_return JsonObject();
}

Async<Json> SuspendOrResume(PageCall& call) {
  CO_TRY_ASSIGN(const Object object, co_await FindExisting(call));
  CO_TRY(co_await SetSuspended(call.target, call.kind(), object,
                               call.Variable("action") == "suspend", /*waits=*/false));
  co_return JsonObject();
}

Async<Json> Delete(PageCall& call) {
  CO_TRY_ASSIGN(const Object object, co_await FindExisting(call));
  CO_TRY(co_await call.target.store().Delete(call.kind(), object.key(), object.uid()));
  co_return JsonObject();
}

}  // namespace heliostat::page_routes
