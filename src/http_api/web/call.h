#pragma once

#include "api/manifest.h"
#include "client/deployer.h"
#include "http_api/web/page.h"
#include "net/http/router.h"

namespace heliostat {

// One request from the page, which has passed authentication.
struct PageCall : RequestTarget {
  Kind kind() const;
  // Fails if the query has this parameter, and it is not a whole number from 0.
  Result<std::optional<int64_t>> Number(std::string_view name) const;

  // Finds the object that the path names, or a job in history.
  Async<FoundObject> Find() const;
  // Does the same, with the secret values of the object and of its records masked.
  Async<FoundObject> FindMasked(std::string name) const;
  // Returns a target that outlasts the call, and drops its notices.
  TargetPtr LastingTarget() const;

  // Returns an empty value for a part of a view that cannot be listed, and says why in a notice.
  template <typename T>
  T OrNotice(std::string_view what, Result<T> part) const {
    if (!part) target.listener().Notice("cannot list {}: {}", what, part.error().message);
    return std::move(part).value_or(T());
  }

  // Starts the one RayJob in `set`, and returns its summary.
  Async<Json> StartJob(Deployer& deployer, ManifestSet set) const;

  WebPage& page;
  std::shared_ptr<Target> caller;  // Is the same for all calls with the same credentials.
  Target& target;                  // Has the call's namespace, and adds its notices to the answer.
  JsonView body;
};

// The handlers. page.cc has the table of their routes.
namespace page_routes {
// These are in list_routes.cc.
Async<Json> DescribeSession(PageCall& call);
Async<Json> List(PageCall& call);

// These are in job_routes.cc.
Async<Json> DescribeJob(PageCall& call);
Async<Json> LookInsideJob(PageCall& call);
Async<Json> CompareJobs(PageCall& call);
Async<Json> ListJobOutputs(PageCall& call);
Async<Json> OfferOutput(PageCall& call);

// These are in log_routes.cc.
Async<Json> ReadLog(PageCall& call);
Async<Json> SearchLog(PageCall& call);
Async<Json> OfferLog(PageCall& call);

// These are in object_routes.cc.
Async<Json> DescribeCluster(PageCall& call);
Async<Json> DescribeService(PageCall& call);
Async<Json> DescribeSchedule(PageCall& call);
Async<Json> ShowManifest(PageCall& call);
Async<Json> OpenDashboard(PageCall& call);

// This is in pod_routes.cc.
Async<Json> ListPodsAndEvents(PageCall& call);

// These are in action_routes.cc.
Async<Json> Stop(PageCall& call);
Async<Json> Rerun(PageCall& call);
Async<Json> RunNow(PageCall& call);
Async<Json> Scale(PageCall& call);
Async<Json> RollBack(PageCall& call);
Async<Json> SuspendOrResume(PageCall& call);
Async<Json> Delete(PageCall& call);

// These are in new_job_routes.cc.
Async<Json> ConvertForm(PageCall& call);
Async<Json> CheckNewJob(PageCall& call);
Async<Json> StartNewJob(PageCall& call);
}  // namespace page_routes

}  // namespace heliostat
