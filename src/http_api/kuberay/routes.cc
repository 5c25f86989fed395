#include "http_api/kuberay/routes.h"

#include <algorithm>
#include <array>

#include "api/core/name_rules.h"
#include "client/deployer.h"
#include "net/http/reader.h"
#include "store/rest.h"

namespace heliostat {
namespace {

struct GrpcMapping {
  int status;
  int grpc_code;
  std::optional<Code> code;
};

// The first match counts.
constexpr auto kGrpcMappings = std::to_array<GrpcMapping>({
    {400, 3, Code::kInvalid},
    {400, 3, Code::kExpired},
    {401, 16},
    {403, 7, Code::kDenied},
    {404, 5, Code::kNotFound},
    {405, 12},
    {408, 4},
    {409, 6, Code::kAlreadyExists},
    {413, 8},
    {500, 13, Code::kInternal},
    {500, 2, Code::kConflict},

    {503, 14, Code::kUnavailable},
});

HttpResponse GrpcFailure(const GrpcMapping& mapping, std::string_view message) {
  return JsonResponse(mapping.status,
                      JsonObject{{"code", mapping.grpc_code}, {"message", message}});
}

// The paths come after /apis/v1.
constexpr std::string_view kObjects =
    "/namespaces/{namespace}/{collection=compute_templates|clusters|jobs|services}";
constexpr std::string_view kObject =
    "/namespaces/{namespace}/{collection=compute_templates|clusters|jobs|services}/{name}";
constexpr std::string_view kSubmissions = "/namespaces/{namespace}/jobsubmissions/{cluster}";
constexpr std::string_view kSubmission = "/namespaces/{namespace}/jobsubmissions/{cluster}/{id}";
constexpr auto kV1Routes = std::to_array<Route<Async<HttpResponse> (*)(const ApiCall&)>>({
    {"GET", "/{collection=compute_templates|clusters|jobs|services}", v1::ListObjects},
    {"GET", kObjects, v1::ListObjects},
    {"POST", kObjects, v1::CreateObject},
    {"PUT", "/namespaces/{namespace}/{collection=services}/{name}", v1::UpdateService},
    {"GET", kObject, v1::GetOrDeleteObject},
    {"DELETE", kObject, v1::GetOrDeleteObject},
    {"GET", kSubmissions, v1::ActOnSubmissions},
    {"POST", kSubmissions, v1::ActOnSubmissions},
    {"GET", kSubmission, v1::ActOnSubmissions},
    {"POST", kSubmission, v1::ActOnSubmissions},
    {"DELETE", kSubmission, v1::ActOnSubmissions},
    {"GET", "/namespaces/{namespace}/jobsubmissions/{cluster}/{part=log}/{id}",
     v1::ActOnSubmissions},

});

}  // namespace

HttpResponse V1Failure(int status, std::string_view message) {
  return GrpcFailure(*std::ranges::find(kGrpcMappings, status, &GrpcMapping::status), message);
}

HttpResponse V2Failure(int status, std::string_view message) {
  Json body = ErrorToStatus({.message = std::string(message)});
  At(body, {"code"}) = status;
  // Kubernetes' reasons are the phrases of HTTP, but for these.
  static const StringMap kReasons = {{"408", "Timeout"}, {"413", "RequestEntityTooLarge"}};
  const std::string reason = Lookup(kReasons, std::to_string(status));
  At(body, {"reason"}) = reason.empty() ? Join(Words(ReasonPhrase(status)), "") : reason;
  return JsonResponse(status, body);
}

HttpResponse RouteFailure(HttpResponse (*failure)(int, std::string_view), const Strings& allowed) {
  if (allowed.empty()) return failure(404, NoSuchRoute().error().message);
  HttpResponse response = failure(405, "this route takes " + Join(allowed, ", "));
  response.headers.Set("Allow", Join(allowed, ", "));
  return response;
}

Async<Object> ApiCall::Create(Kind kind, Json object) const {
  if (!target.is_local()) co_return co_await target.store().Create(kind, std::move(object));
  co_return co_await Deployer(target, launch).CheckAndCreate(std::move(object));
}

Task<HttpResponse> AnswerV1(ApiCall call) {
  call.segments.erase(call.segments.begin(), call.segments.begin() + 2);
  const auto handler = FindRoute(kV1Routes, call.request().method, call);
  if (!handler) co_return RouteFailure(V1Failure, handler.error());
  if (const Complaint complaint = CheckDnsLabel(call.ns()); complaint && !call.ns().empty())
    co_return V1Failure(400, Format("the namespace \"{}\" {}", call.ns(), *complaint));

  Result<HttpResponse> response = co_await (*handler)(call);
  if (response) co_return *std::move(response);
  const Error& error = response.error();
  if (IsUnknownToken(error)) co_return V1Failure(401, kUnknownToken);
  co_return GrpcFailure(*std::ranges::find(kGrpcMappings, error.code, &GrpcMapping::code),
                        error.message);
}

}  // namespace heliostat
