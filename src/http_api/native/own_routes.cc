#include "http_api/native/own_routes.h"

#include "base/async/signal.h"
#include "http_api/native/call.h"
#include "net/http/url.h"
#include "store/rest.h"

namespace heliostat {
namespace {

Result<Call> ReadCall(HttpRequest& request) {
  if (!request.target.starts_with(kOwnRoutes)) return NoSuchRoute();
  TRY_ASSIGN(RequestTarget target, RequestTarget::Parse(request.target.substr(kOwnRoutes.size())));
  Call call{.request = {request.method, request.target, request.headers, std::move(request.body)},
            .path = std::move(target.segments),
            .query = std::move(target.query)};
  if (call.path.size() > 2 && call.path[0] == "namespaces") {
    call.ns = call.path[1];
    call.path.erase(call.path.begin(), call.path.begin() + 2);
  }
  if (call.path.empty()) return NoSuchRoute();
  return call;
}

Async<HttpResponse> AnswerFromArchive(std::shared_ptr<Call> call, Archive& archive) {
  if (call->path[0] == "code") co_return AnswerAboutCode(archive.code(), *call);
  if (call->path[0] == "outputs") co_return co_await AnswerAboutOutputs(archive, *call);
  co_return AnswerAboutHistory(archive.history(), *call);
}

Async<HttpResponse> Answer(EventLoop& loop, ArchiveThread& archive, const JobFinder& find_job,
                           Exchange& exchange,
                           const std::function<Async<Rights>(std::string)>& rights_in) {
  CO_TRY_ASSIGN(Call call, ReadCall(exchange.request()));
  const bool is_from_pod = !call.request.headers.Get(kPodTokenHeader).empty();
  if (is_from_pod) {
    call.job = find_job({call.ns, call.Parameter("job")});
  } else {
    call.rights = co_await rights_in(call.ns);
  }
  const bool is_long_poll =
      is_from_pod && call.request.method == "POST" && call.Parameter("wait") != "false";
  const auto answer = std::bind_front(AnswerFromArchive, std::make_shared<Call>(std::move(call)));
  if (!is_long_poll) co_return co_await archive.Call<HttpResponse>(answer);

  Result<HttpResponse> response = Fail(Code::kUnavailable, "the node has hung up");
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
  return Fail(Code::kDenied, "that takes the right to {} in namespace \"{}\"", what, ns);
}

Failure NoSuchRoute() { return Fail(Code::kNotFound, "there is no such route"); }

HttpResponse BytesResponse(std::string bytes) {
  return {200, {{"Content-Type", "application/octet-stream"}}, std::move(bytes)};
}

Task<> ServeOwnRoutes(EventLoop& loop, ArchiveThread& archive, const JobFinder& find_job,
                      Exchange& exchange, std::function<Async<Rights>(std::string)> rights_in) {
  Result<HttpResponse> response = co_await Answer(loop, archive, find_job, exchange, rights_in);
  co_await exchange.Respond(response ? *std::move(response) : ErrorResponse(response.error()));
}

}  // namespace heliostat
