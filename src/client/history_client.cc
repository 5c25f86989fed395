#include "client/history_client.h"

#include "base/encoding.h"
#include "base/json/text.h"
#include "net/http/url.h"

namespace heliostat {
namespace {

std::string RouteOf(std::string_view what, const AttemptId& attempt) {
  return Format("/{}/{}/{}", what, PercentEncode(attempt.job_uid), attempt.number);
}

}  // namespace

Async<HistoryClient::Page> HistoryClient::Jobs(Scope scope, int64_t limit, JobSearch search) {
  Page page;
  // The server may end a page early, if the selector matches few jobs.
  do {
    StringMap query = search.ToQuery();
    query.insert({{"labelSelector", scope.labels},
                  {"limit", std::to_string(limit - std::ssize(page.jobs))},
                  {"continue", page.next}});
    CO_TRY_ASSIGN(const std::string body, co_await link_.Call(scope.ns, WithQuery("/jobs", query)));
    CO_TRY_ASSIGN(Json list, ParseJson(body));
    page.next = JsonView(list)["continue"].Text();
    for (Json& job : MakeArray(At(list, {"items"}))) page.jobs.emplace_back(std::move(job));
  } while (!page.next.empty() && std::ssize(page.jobs) < limit);
  co_return page;
}

Async<std::vector<AttemptRecord>> HistoryClient::Attempts(Key job, std::string run) {
  CO_TRY_ASSIGN(
      const std::string body,
      co_await link_.Call(job.ns, WithQuery("/jobs/" + PercentEncode(job.name), {{"uid", run}})));
  CO_TRY_ASSIGN(const Json list, ParseJson(body));
  std::vector<AttemptRecord> records;
  for (const JsonView item : JsonView(list)["items"].Items())
    records.push_back(AttemptRecord::FromJson(item));
  co_return records;
}

Async<StringMap> HistoryClient::RunNumbers(std::string ns, Strings uids) {
  constexpr size_t kUidsAtOnce = 100;
  StringMap numbers;
  for (size_t first = 0; first < uids.size(); first += kUidsAtOnce) {
    const auto some = std::span(uids).subspan(first, std::min(kUidsAtOnce, uids.size() - first));
    CO_TRY_ASSIGN(const std::string body,
                  co_await link_.Call(ns, WithQuery("/runs", {{"uids", Join(some, ",")}})));
    CO_TRY_ASSIGN(const Json answer, ParseJson(body));
    for (const auto& [uid, number] : JsonView(answer).Fields())
      numbers.emplace(uid, number.ScalarText());
  }
  co_return numbers;
}

Async<std::string> HistoryClient::ReadBlob(std::string ns, std::string name) {
  CO_TRY_ASSIGN(std::string bytes,
                co_await link_.Call(std::move(ns), "/blobs/" + PercentEncode(name)));
  if (Hex(Sha256(bytes)) != name)
    co_return Fail(Code::kUnavailable, "blob {} was corrupted in transit", name);
  co_return bytes;
}

Async<std::string> HistoryClient::ReadLog(AttemptId attempt, int64_t offset) {
  return link_.Call(attempt.ns, Format("{}?offset={}", RouteOf("logs", attempt), offset));
}

Async<std::string> HistoryClient::ReadWorkerLogs(AttemptId attempt, int64_t offset) {
  return link_.Call(attempt.ns, Format("{}/workers?offset={}", RouteOf("logs", attempt), offset));
}

Async<int64_t> HistoryClient::FindLogTail(AttemptId attempt, int64_t lines) {
  CO_TRY_ASSIGN(
      const std::string body,
      co_await link_.Call(attempt.ns, Format("{}/tail?lines={}", RouteOf("logs", attempt), lines)));
  CO_TRY_ASSIGN(const Json answer, ParseJson(body));
  co_return JsonView(answer)["offset"].Int().value_or(0);
}

Async<UsageSeries> HistoryClient::ReadUsage(AttemptId attempt) {
  CO_TRY_ASSIGN(const std::string body, co_await link_.Call(attempt.ns, RouteOf("usage", attempt)));
  CO_TRY_ASSIGN(const Json stored, ParseJson(body));
  co_return UsageSeries::FromJson(stored);
}

Async<std::optional<Outputs>> HistoryClient::ListOutputs(AttemptId attempt) {
  CO_TRY_ASSIGN(const std::string body,
                co_await link_.Call(attempt.ns, RouteOf("outputs", attempt)));
  CO_TRY_ASSIGN(const Json list, ParseJson(body));
  if (!JsonView(list)["items"].exists()) co_return std::nullopt;
  Outputs outputs;
  for (const JsonView node : JsonView(list)["items"].Items())
    outputs.push_back(NodeOutputs::FromJson(node));
  co_return outputs;
}

Async<std::string> HistoryClient::ReadOutput(AttemptId attempt, std::string node, std::string path,
                                             int64_t offset) {
  return link_.Call(attempt.ns,
                    WithQuery(Format("{}/{}", RouteOf("outputs", attempt), PercentEncode(node)),
                              {{"path", path}, {"offset", std::to_string(offset)}}));
}

}  // namespace heliostat
