#include <algorithm>

#include "base/encoding.h"
#include "http_api/native/call.h"
#include "store/rest.h"

namespace heliostat {
namespace {

Result<HttpResponse> GiveToPod(CodeStore& code, const Call& call) {
  const CodeStore::Id id{call.ns, call.Parameter("shipment")};
  TRY_ASSIGN(const Object job, call.job);
  TRY_ASSIGN(const std::string key, code.TokenKey());
  const std::string token = CodeStore::TokenFor(key, id, job.uid());
  const Failure denied = Fail(Code::kDenied, "the token is not for that blob, or its job is gone");
  if (!job || !SecretsEqual(token, call.request.headers.Get(kPodTokenHeader))) return denied;
  TRY_ASSIGN(const Shipment shipment, code.ReadShipment(id));
  if (std::ranges::count(shipment.packs, call.path[1]) == 0) return denied;
  TRY_ASSIGN(std::string bytes, code.Read({call.ns, call.path[1]}));
  return BytesResponse(std::move(bytes));
}

}  // namespace

Result<HttpResponse> AnswerAboutCode(CodeStore& code, const Call& call) {
  const std::string& method = call.request.method;
  if (call.ns.empty() || call.path.size() > 2) return NoSuchRoute();
  if (method == "GET" && call.path.size() == 2) return GiveToPod(code, call);
  if (method != (call.path.size() == 1 ? "GET" : "POST")) return NoSuchRoute();

  TRY(call.Require(&Rights::code));
  if (method == "POST") {
    TRY(code.Put({call.ns, call.path[1]}, call.request.body, call.Parameter("shipment") == "true"));
    return JsonResponse(201, JsonObject());
  }
  Strings missing = Split(call.Parameter("blobs"), ',');
  std::erase_if(missing, [&](const std::string& name) { return code.Has({call.ns, name}); });
  return JsonResponse(200, JsonObject{{"missing", ToJson(missing)}});
}

}  // namespace heliostat
