#include "api/core/selector.h"
#include "base/json/text.h"
#include "history/job_search.h"
#include "http_api/native/call.h"

namespace heliostat::routes {

Async<HttpResponse> ListJobs(Archive& archive, Call& call) {
  constexpr int64_t kMostJobs = 10'000;
  // A page ends here even if it is not full, so that a search that matches little does not hold
  // the archive's thread for the whole history.
  constexpr int64_t kMostVisited = kMostJobs;
  CO_TRY(call.Require(&Rights::jobs));
  const int64_t limit = ParseInt(call.Parameter("limit")).value_or(100);
  if (limit < 1 || limit > kMostJobs)
    co_return Fail(Code::kInvalid, "the limit must be from 1 to {}", kMostJobs);
  const std::string cursor = call.Parameter("continue");
  const std::optional<int64_t> from = cursor.empty() ? INT64_MAX : ParseInt(cursor);
  if (!from) co_return Fail(Code::kInvalid, "`continue` must be the token from the previous page");
  CO_TRY_ASSIGN(const Selector selector, Selector::Parse(call.Parameter("labelSelector")));
  CO_TRY_ASSIGN(const JobSearch search, JobSearch::FromQuery(call));
  CO_TRY_ASSIGN(RecordFile* const records, archive.history().records());

  JsonArray items;
  std::string next;
  int64_t visited = 0;
  CO_TRY(
      records->VisitJobs(call.ns(), *from, search.text, [&](int64_t position, const Object& job) {
        const bool matches = job && selector.Matches(job) && search.Matches(job);
        if ((matches && std::ssize(items) == limit) || ++visited > kMostVisited) {
          next = std::to_string(position);
        } else if (matches) {
          items.push_back(job.json());
        }
        return next.empty();
      }));
  co_return JsonResponse(200, JsonObject{{"items", std::move(items)}, {"continue", next}});
}

Async<HttpResponse> ListRunNumbers(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::jobs));
  CO_TRY_ASSIGN(RecordFile* const records, archive.history().records());
  JsonObject numbers;
  for (const std::string& uid : Split(call.Parameter("uids"), ',')) {
    CO_TRY_ASSIGN(const std::optional<int64_t> number, records->RunNumberOf(call.ns(), uid));
    if (number) numbers[uid] = *number;
  }
  co_return JsonResponse(200, numbers);
}

Async<HttpResponse> ListAttempts(Archive& archive, Call& call) {
  CO_TRY_ASSIGN(const Rights rights, call.Require(&Rights::jobs));
  CO_TRY_ASSIGN(RecordFile* const records, archive.history().records());
  CO_TRY_ASSIGN(std::vector<AttemptRecord> attempts,
                records->AttemptsOf({call.ns(), call.Variable("name")}, call.Parameter("uid")));
  JsonArray items;
  for (AttemptRecord& attempt : attempts) {
    if (!rights.logs) {
      for (PodDeath& death : attempt.deaths) death.last_lines.clear();
      if (attempt.diagnosis) attempt.diagnosis->evidence.clear();
    }
    items.push_back(attempt.ToJson());
  }
  co_return JsonResponse(200, JsonObject{{"items", std::move(items)}});
}

namespace {

Result<HttpResponse> ReadPieceOfLog(Archive& archive, const Call& call, AttemptFile file) {
  constexpr size_t kLogPiece = size_t{1} << 20U;
  TRY(call.Require(&Rights::jobs));
  TRY(call.Require(&Rights::logs));
  TRY_ASSIGN(std::string piece,
             archive.history().files().Read(call.attempt(), call.offset(), kLogPiece, file));
  return BytesResponse(std::move(piece));
}

}  // namespace

Async<HttpResponse> ReadLog(Archive& archive, Call& call) {
  co_return ReadPieceOfLog(archive, call, AttemptFile::kDriverLog);
}

Async<HttpResponse> ReadWorkerLogs(Archive& archive, Call& call) {
  co_return ReadPieceOfLog(archive, call, AttemptFile::kWorkerLogs);
}

Async<HttpResponse> FindLogTail(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::jobs));
  CO_TRY(call.Require(&Rights::logs));
  const int64_t lines = ParseInt(call.Parameter("lines")).value_or(-1);
  if (lines < 0) co_return Fail(Code::kInvalid, "`lines` must be a whole number, 0 or more");
  CO_TRY_ASSIGN(const int64_t offset,
                archive.history().files().OffsetOfTail(call.attempt(), lines));
  co_return JsonResponse(200, JsonObject{{"offset", offset}});
}

Async<HttpResponse> ReadUsage(Archive& archive, Call& call) {
  CO_TRY(call.Require(&Rights::jobs));
  CO_TRY_ASSIGN(const std::string stored,
                archive.history().files().Read(call.attempt(), 0, SIZE_MAX, AttemptFile::kUsage));
  co_return JsonResponse(200, ParseJson(stored).value_or(JsonObject()));
}

}  // namespace heliostat::routes
