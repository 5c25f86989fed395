#include "api/core/name_rules.h"
#include "base/encoding.h"
#include "http_api/native/call.h"
#include "net/http/url.h"
#include "store/rest.h"

namespace heliostat {
namespace {

std::string PollToken(const std::string& key, const AttemptId& attempt) {
  return CodeStore::TokenFor(key, {attempt.ns, Format("outputs-{}", attempt.number)},
                             attempt.job_uid);
}

AttemptId PolledAttempt(std::string ns, const StringMap& query) {
  return {std::move(ns), Lookup(query, "uid"), ParseInt(Lookup(query, "attempt")).value_or(0)};
}

Async<HttpResponse> AnswerPoll(Archive& archive, Call& call) {
  const std::string node = call.Parameter("node");
  const std::string pod = call.Parameter("pod");
  CO_TRY_ASSIGN(const std::string key, archive.code().TokenKey());
  if (!IsNodePoll(key, call.request))
    co_return Fail(Code::kDenied, "the token is not for that attempt");
  if (CheckDnsLabel(node) || CheckDnsName(pod))
    co_return Fail(Code::kInvalid, "the node or the pod has no valid name");
  const auto copier = archive.OutputsOf(PolledAttempt(call.ns, call.query));
  NodeLink* link = copier ? copier->LinkTo(node, pod) : nullptr;
  if (link == nullptr) co_return Fail(Code::kExpired, "the node's outputs are no longer needed");

  const std::string error = call.Parameter("error");
  link->TakeAnswer(call.Parameter("answer"), error.empty()
                                                 ? Result<std::string>(std::move(call.request.body))
                                                 : Fail(Code::kConflict, "{}", error));
  if (call.Parameter("wait") == "false") co_return JsonResponse(200, JsonObject());
  co_return JsonResponse(200, co_await link->AwaitQuestion());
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
  const RequestTarget target =
      RequestTarget::Parse(Cut(request.target, kOwnRoutes).after).value_or(RequestTarget());
  if (target.segments.size() != 3 || target.segments[2] != "outputs") return false;
  const std::string token = PollToken(token_key, PolledAttempt(target.segments[1], target.query));
  return SecretsEqual(token, request.headers.Get(kPodTokenHeader));
}

Async<HttpResponse> AnswerAboutOutputs(Archive& archive, Call& call) {
  const Strings& path = call.path;
  if (call.request.method == "POST" && path.size() == 1)
    co_return co_await AnswerPoll(archive, call);
  if (call.request.method != "GET" || path.size() < 3 || path.size() > 4) co_return NoSuchRoute();
  CO_TRY(call.Require(&Rights::logs));
  const auto copier = archive.OutputsOf({call.ns, path[1], ParseInt(path[2]).value_or(0)});
  if (copier) co_await copier->AwaitLastCopy();
  if (path.size() == 4) {
    if (!copier) co_return Fail(Code::kInvalid, "the attempt's outputs are past retention");
    const int64_t offset = std::max<int64_t>(ParseInt(call.Parameter("offset")).value_or(0), 0);
    CO_TRY_ASSIGN(std::string piece,
                  co_await copier->Read(path[3], call.Parameter("path"), offset));
    co_return BytesResponse(std::move(piece));
  }
  if (!copier || copier->wrote_nothing()) co_return JsonResponse(200, JsonObject());
  JsonArray items;
  for (const NodeOutputs& node : copier->outputs()) items.push_back(node.ToJson());
  co_return JsonResponse(200, JsonObject{{"items", std::move(items)}});
}

}  // namespace heliostat
