#include "base/encoding.h"
#include "http_api/native/call.h"

namespace heliostat::routes {

Async<HttpResponse> ListMissingBlobs(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::code));
  Strings missing = Split(call.Parameter("blobs"), ',');
  std::erase_if(missing,
                [&](const std::string& name) { return archive.code().Has({call.ns(), name}); });
  co_return JsonResponse(200, JsonObject{{"missing", ToJson(missing)}});
}

Async<HttpResponse> PutBlob(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::code));
  CO_TRY(archive.code().Put({call.ns(), call.Variable("name")}, call.request.body,
                            call.Parameter("shipment") == "true"));
  co_return JsonResponse(201, JsonObject());
}

// A job's code is guarded as its log and its outputs are.
Async<HttpResponse> GetBlob(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::jobs));
  CO_TRY(call.Require(&Rights::logs));
  Result<std::string> bytes = archive.code().Read({call.ns(), call.Variable("name")});
  if (FailedWith(bytes, Code::kNotFound))
    co_return Fail(Code::kInvalid, "the code has expired from history, or is damaged: {}",
                   bytes.error().message);
  CO_TRY(bytes);
  co_return BytesResponse(*std::move(bytes));
}

Async<HttpResponse> GetBlobForPod(Archive& archive, Call& call) {
  CodeStore& code = archive.code();
  const CodeStore::Id id{call.ns(), call.Parameter("shipment")};
  CO_TRY_ASSIGN(const Object job, call.job);
  CO_TRY_ASSIGN(const std::string key, code.TokenKey());
  const std::string token = CodeStore::TokenFor(key, id, job.uid());
  const Failure denied = Fail(Code::kDenied, "the token is not for that blob, or its job is gone");
  if (!job || !SecretsEqual(token, call.request.headers.Get(kPodTokenHeader))) co_return denied;
  CO_TRY_ASSIGN(const Shipment shipment, code.ReadShipment(id));
  if (std::ranges::count(shipment.packs, call.Variable("name")) == 0) co_return denied;
  CO_TRY_ASSIGN(std::string bytes, code.Read({call.ns(), call.Variable("name")}));
  co_return BytesResponse(std::move(bytes));
}

}  // namespace heliostat::routes
