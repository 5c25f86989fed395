#include "api/core/name_rules.h"
#include "base/encoding.h"
#include "http_api/native/call.h"

namespace heliostat {
namespace {

std::string PollToken(const std::string& key, const AttemptId& attempt) {
  return CodeStore::TokenFor(key, {attempt.ns, Format("outputs-{}", attempt.number)},
                             attempt.job_uid);
}

AttemptId PolledAttempt(const RequestTarget& target) {
  return {target.Variable("namespace"), target.Parameter("uid"),
          ParseInt(target.Parameter("attempt")).value_or(0)};
}

}  // namespace

Result<Json> DescribeNodePoll(const CodeStore& code, const AttemptId& attempt) {
  TRY_ASSIGN(const std::string key, code.TokenKey());
  const std::string path =
      WithQuery(Format("{}/namespaces/{}/outputs", kOwnRoutes, attempt.ns),
                {{"uid", attempt.job_uid}, {"attempt", std::to_string(attempt.number)}});
  return JsonObject{{"path", path},
                    {"headers", JsonObject{{kPodTokenHeader, PollToken(key, attempt)}}}};
}

bool IsNodePoll(const std::string& token_key, const HttpRequest& request) {
  RequestTarget target = RequestTarget::Parse(request.target).value_or(RequestTarget());
  if (!target.Match(Format("{}/namespaces/{{namespace}}/outputs", kOwnRoutes))) return false;
  const std::string token = PollToken(token_key, PolledAttempt(target));
  return SecretsEqual(token, request.headers.Get(kPodTokenHeader));
}

Async<HttpResponse> routes::AnswerNodePoll(Archive& archive, Call& call) {
  const std::string node = call.Parameter("node");
  const std::string pod = call.Parameter("pod");
  CO_TRY_ASSIGN(const std::string key, archive.code().TokenKey());
  if (!IsNodePoll(key, call.request))
    co_return Fail(Code::kDenied, "the token is not for that attempt");
  if (CheckDnsLabel(node) || CheckDnsName(pod))
    co_return Fail(Code::kInvalid, "the node or the pod has no valid name");
  const auto copier = archive.OutputsOf(PolledAttempt(call));
  NodeLink* link = copier ? copier->LinkTo(node, pod) : nullptr;
  if (link == nullptr) co_return Fail(Code::kExpired, "the node's outputs are no longer needed");

  const std::string error = call.Parameter("error");
  link->TakeAnswer(call.Parameter("answer"), error.empty()
                                                 ? Result<std::string>(std::move(call.request.body))
                                                 : Fail(Code::kConflict, "{}", error));
  if (call.Parameter("wait") == "false") co_return JsonResponse(200, JsonObject());
  co_return JsonResponse(200, co_await link->AwaitQuestion());
}

Async<HttpResponse> routes::ListOutputs(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::logs));
  const auto copier = archive.OutputsOf(call.attempt());
  if (copier) co_await copier->AwaitLastCopy();
  if (!copier || copier->wrote_nothing()) co_return JsonResponse(200, JsonObject());
  JsonArray items;
  for (const NodeOutputs& node : copier->outputs()) items.push_back(node.ToJson());
  co_return JsonResponse(200, JsonObject{{"items", std::move(items)}});
}

Async<HttpResponse> routes::ReadOutput(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::logs));
  const auto copier = archive.OutputsOf(call.attempt());
  if (!copier) co_return Fail(Code::kInvalid, "the attempt's outputs have expired from history");
  co_await copier->AwaitLastCopy();
  CO_TRY_ASSIGN(std::string piece, co_await copier->Read(call.Variable("node"),
                                                         call.Parameter("path"), call.offset()));
  co_return BytesResponse(std::move(piece));
}

}  // namespace heliostat
