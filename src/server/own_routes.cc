#include "server/own_routes.h"

#include "backend/rest.h"
#include "net/url.h"
#include "server/call.h"

namespace heliostat {
namespace {

Async<HttpResponse> Answer(EventLoop& loop, Archive& archive, const JobFinder& find_job,
                           Exchange& exchange,
                           const std::function<Async<Rights>(std::string)>& rights_in) {
  HttpRequest& request = exchange.request();
  if (!request.target.starts_with(kOwnRoutes)) co_return NoSuchRoute();
  CO_TRY_ASSIGN(RequestTarget target,
                RequestTarget::Parse(request.target.substr(kOwnRoutes.size())));
  Call call{exchange, request, "", std::move(target.segments), std::move(target.query), rights_in};
  if (call.path.size() > 2 && call.path[0] == "namespaces") {
    call.space = call.path[1];
    call.path.erase(call.path.begin(), call.path.begin() + 2);
  }
  if (call.path.empty()) co_return NoSuchRoute();
  if (call.path[0] == "code") co_return co_await AnswerAboutCode(archive.code(), find_job, call);
  if (call.path[0] == "outputs") co_return co_await AnswerAboutOutputs(loop, archive, call);
  co_return co_await AnswerAboutHistory(archive.history(), call);
}

}  // namespace

Async<Rights> Call::Require(bool Rights::* needed) const {
  CO_TRY_ASSIGN(const Rights rights, co_await rights_in(space));
  if (rights.*needed) co_return rights;
  const std::string_view what = needed == &Rights::code
                                    ? "create rayjobs"
                                    : (needed == &Rights::logs ? "get pods/log" : "list rayjobs");
  co_return Fail(Code::kDenied, "that takes the right to {} in namespace \"{}\"", what, space);
}

Failure NoSuchRoute() { return Fail(Code::kNotFound, "there is no such route"); }

HttpResponse BytesResponse(std::string bytes) {
  return {200, {{"Content-Type", "application/octet-stream"}}, std::move(bytes)};
}

Task<> ServeOwnRoutes(EventLoop& loop, Archive& archive, const JobFinder& find_job,
                      Exchange& exchange, std::function<Async<Rights>(std::string)> rights_in) {
  Result<HttpResponse> response = co_await Answer(loop, archive, find_job, exchange, rights_in);
  co_await exchange.Respond(response ? *std::move(response) : ErrorResponse(response.error()));
}

}  // namespace heliostat
