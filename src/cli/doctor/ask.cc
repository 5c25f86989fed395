#include "cli/doctor/ask.h"

#include "base/json/text.h"
#include "store/rest.h"

namespace heliostat {

Async<Json> Ask(Target& target, std::string path, Json question) {
  constexpr Duration kAnswerLimit = 15s;
  HttpRequest request{.target = std::move(path), .headers = {{"Accept", "application/json"}}};
  if (!question.is_null()) {
    request.method = "POST";
    request.headers.Add("Content-Type", "application/json");
    request.body = WriteJson(question);
  }
  request.time_limit = kAnswerLimit;
  CO_TRY_ASSIGN(const HttpResponse response, co_await target.connection().Send(std::move(request)));
  if (!response.ok()) co_return Failure(ResponseToError(response));
  Result<Json> answer = ParseJson(response.body);
  if (!answer) co_return Fail(Code::kUnavailable, "the answer is not from a Kubernetes API server");
  co_return answer;
}

}  // namespace heliostat
