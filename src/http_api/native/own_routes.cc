#include "http_api/native/own_routes.h"

#include "base/async/signal.h"
#include "http_api/native/call.h"

namespace heliostat {
namespace {

// The paths come after kOwnRoutes. A piece of a log or a file is empty at its end.
constexpr auto kRoutes = std::to_array<Route<Async<HttpResponse> (*)(Archive&, Call&)>>({
    // ?limit=&labelSelector=&continue= gives {items: [RayJob], continue}, the newest job first.
    // It also takes the parameters of JobSearch.
    {"GET", "/jobs", routes::ListJobs},
    {"GET", "/namespaces/{namespace}/jobs", routes::ListJobs},
    // ?uids=UID,UID gives {UID: the number of its run}.
    {"GET", "/runs", routes::ListRunNumbers},
    {"GET", "/namespaces/{namespace}/runs", routes::ListRunNumbers},
    // ?uid= gives {items: [record]}. It also takes the number of a run.
    {"GET", "/namespaces/{namespace}/jobs/{name}", routes::ListAttempts},
    // ?offset= gives the next piece.
    {"GET", "/namespaces/{namespace}/logs/{uid}/{attempt}", routes::ReadLog},
    {"GET", "/namespaces/{namespace}/logs/{uid}/{attempt}/workers", routes::ReadWorkerLogs},
    // ?lines= gives {offset}, at which that many of the log's last lines begin.
    {"GET", "/namespaces/{namespace}/logs/{uid}/{attempt}/tail", routes::FindLogTail},
    // This gives the stored series, or {} if there is no sample.
    {"GET", "/namespaces/{namespace}/usage/{uid}/{attempt}", routes::ReadUsage},
    // ?blobs=NAME,NAME gives {missing: [NAME]}.
    {"GET", "/namespaces/{namespace}/code", routes::ListMissingBlobs},
    // With ?shipment=true, the body is a shipment.
    {"POST", "/namespaces/{namespace}/code/{name}", routes::PutBlob},
    // ?job=&shipment= needs the job's token.
    {"GET", "/namespaces/{namespace}/code/{name}", routes::GetBlobForPod},
    // This gives a blob to a user, for `checkout` and `diff`.
    {"GET", "/namespaces/{namespace}/blobs/{name}", routes::GetBlob},
    // This gives {items: [node]}, or {} if the attempt wrote nothing.
    {"GET", "/namespaces/{namespace}/outputs/{uid}/{attempt}", routes::ListOutputs},
    // ?path=&offset= gives the next piece.
    {"GET", "/namespaces/{namespace}/outputs/{uid}/{attempt}/{node}", routes::ReadOutput},
    // ?uid=&attempt=&node=&pod= needs the attempt's token.
    {"POST", "/namespaces/{namespace}/outputs", routes::AnswerNodePoll},
});

Async<HttpResponse> Answer(EventLoop& loop, ArchiveThread& archive, const JobFinder& find_job,
                           Exchange& exchange,
                           const std::function<Async<Rights>(std::string)>& rights_in) {
  HttpRequest& request = exchange.request();
  if (!request.target.starts_with(kOwnRoutes)) co_return NoSuchRoute();
  CO_TRY_ASSIGN(RequestTarget target,
                RequestTarget::Parse(request.target.substr(kOwnRoutes.size())));
  const auto handler = FindRoute(kRoutes, request.method, target);
  if (!handler) co_return NoSuchRoute();
  Call call{std::move(target),
            {request.method, request.target, request.headers, std::move(request.body)}};

  const bool is_from_pod = !call.request.headers.Get(kPodTokenHeader).empty();
  if (is_from_pod) {
    const std::string service = call.Parameter("service");
    call.job = service.empty() ? find_job(Kind::kRayJob, {call.ns(), call.Parameter("job")})
                               : find_job(Kind::kRayService, {call.ns(), service});
  } else {
    call.rights = co_await rights_in(call.ns());
  }
  const bool is_long_poll =
      is_from_pod && call.request.method == "POST" && call.Parameter("wait") != "false";
  const auto answer = [handle = *handler, shared = std::make_shared<Call>(std::move(call))](
                          Archive& kept) { return handle(kept, *shared); };
  if (!is_long_poll) co_return co_await archive.Call<HttpResponse>(answer);

  Result<HttpResponse> response = Fail(Code::kUnavailable, "the node closed the connection");
  const auto await_answer = [&]() -> Task<> {
    response = co_await archive.Call<HttpResponse>(answer);
  };
  co_await Race(loop, await_answer(), exchange.AwaitHangUp());
  co_return response;
}

}  // namespace

Result<Rights> Call::Require(bool Rights::* needed) const {
  TRY(rights);
  if (*rights.*needed) return rights;
  const std::string_view what = needed == &Rights::code
                                    ? "create rayjobs"
                                    : (needed == &Rights::logs ? "get pods/log" : "list rayjobs");
  return Fail(Code::kDenied, "this request needs permission to {} in namespace \"{}\"", what, ns());
}

HttpResponse BytesResponse(std::string bytes) {
  return {200, {{"Content-Type", "application/octet-stream"}}, std::move(bytes)};
}

Task<> ServeOwnRoutes(EventLoop& loop, ArchiveThread& archive, const JobFinder& find_job,
                      Exchange& exchange, std::function<Async<Rights>(std::string)> rights_in) {
  Result<HttpResponse> response = co_await Answer(loop, archive, find_job, exchange, rights_in);
  co_await exchange.Respond(response ? *std::move(response) : ErrorResponse(response.error()));
}

}  // namespace heliostat
