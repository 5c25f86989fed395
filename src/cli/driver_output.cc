#include "cli/driver_output.h"

#include <algorithm>

#include "backend/rest.h"
#include "cli/console.h"
#include "net/url.h"
#include "plan/attempt.h"

namespace heliostat {

int64_t CurrentAttempt(const Object& job) {
  return std::max<int64_t>(Attempt(job, JobStatus::Read(job["status"])).number(), 1);
}

Async<> DriverOutput::CatchUp(const Object& job) {
  while (has_reader_) {
    HttpRequest request{.target = WithQuery(RestPath(Kind::kRayJob, job.key()) + "/log",
                                            {{"uid", job.uid()},
                                             {"attempt", std::to_string(attempt_)},
                                             {"offset", std::to_string(offset_)}})};
    CO_TRY_ASSIGN(const HttpResponse piece, co_await target_.connection().Send(std::move(request)));
    if (!piece.ok()) co_return Failure(ResponseToError(piece));
    has_reader_ = Print(piece.body);
    offset_ += std::ssize(piece.body);
    if (!piece.body.empty()) continue;
    if (attempt_ >= CurrentAttempt(job)) break;
    ++attempt_;
    offset_ = 0;
  }
  co_return {};
}

}  // namespace heliostat
