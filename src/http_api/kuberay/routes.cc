#include "http_api/kuberay/routes.h"

#include <algorithm>
#include <array>

#include "api/core/name_rules.h"
#include "net/http/reader.h"
#include "store/rest.h"

namespace heliostat {
namespace {

struct Spelling {
  int status;
  int grpc_code;
  std::optional<Code> code;
};

// The first match counts.
constexpr auto kSpellings = std::to_array<Spelling>({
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
    {501, 12},
    {503, 14, Code::kUnavailable},
});

HttpResponse Spell(const Spelling& spelling, std::string_view message) {
  return JsonResponse(spelling.status,
                      JsonObject{{"code", spelling.grpc_code}, {"message", message}});
}

V1Path ReadPath(const Strings& segments) {
  V1Path path;
  auto next = segments.begin() + 2;
  if (segments.size() > 4 && *next == "namespaces") {
    path.ns = next[1];
    next += 2;
  }
  if (next != segments.end()) path.collection = *next++;
  path.rest.assign(next, segments.end());
  return path;
}

}  // namespace

HttpResponse V1Failure(int status, std::string_view message) {
  return Spell(*std::ranges::find(kSpellings, status, &Spelling::status), message);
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

bool IsUnknownToken(const Error& error) {
  return error.code == Code::kDenied && error.message == "Unauthorized";
}

HttpResponse NotAllowed(HttpResponse (*failure)(int, std::string_view), std::string allowed) {
  HttpResponse response = failure(405, "this route takes " + allowed);
  response.headers.Set("Allow", std::move(allowed));
  return response;
}

Task<HttpResponse> AnswerV1(const ApiCall& call) {
  const V1Path path = ReadPath(call.target.segments);
  if (path.collection == "services") co_return V1Failure(501, "RayService is not supported yet");
  if (const Complaint complaint = CheckDnsLabel(path.ns); complaint && !path.ns.empty())
    co_return V1Failure(400, Format("the namespace \"{}\" {}", path.ns, *complaint));

  Result<HttpResponse> response =
      co_await (path.collection == "jobsubmissions" ? AnswerAboutSubmissions(call, path)
                                                    : AnswerAboutObjects(call, path));
  if (response) co_return *std::move(response);
  const Error& error = response.error();
  if (IsUnknownToken(error)) co_return V1Failure(401, kUnknownToken);
  co_return Spell(*std::ranges::find(kSpellings, error.code, &Spelling::code), error.message);
}

}  // namespace heliostat
