#include "api/core/selector.h"
#include "http_api/native/call.h"
#include "store/rest.h"

namespace heliostat {
namespace {

constexpr size_t kLogPiece = size_t{1} << 20U;
constexpr int64_t kMostJobs = 10'000;
// A selector that matches little must not hold the loop up for a whole history.
constexpr int64_t kMostVisited = 2 * kMostJobs;

Result<Json> ListJobs(History& history, const std::string& ns, const StringMap& query) {
  const int64_t limit = ParseInt(Lookup(query, "limit")).value_or(100);
  if (limit < 1 || limit > kMostJobs)
    return Fail(Code::kInvalid, "the limit must be from 1 to {}", kMostJobs);
  TRY_ASSIGN(const Selector selector, Selector::Parse(Lookup(query, "labelSelector")));
  TRY_ASSIGN(RecordFile* const records, history.records());
  JsonArray items;
  bool has_more = false;
  int64_t visited = 0;
  TRY(records->VisitJobs(ns, [&](const Object& job) {
    const bool matches = selector.Matches(job);
    has_more = (matches && std::ssize(items) == limit) || ++visited > kMostVisited;
    if (matches && !has_more) items.push_back(job.json());
    return !has_more;
  }));
  return JsonObject{{"items", std::move(items)}, {"more", has_more}};
}

Result<Json> ListAttempts(History& history, const Key& job, const std::string& uid,
                          const Rights& rights) {
  TRY_ASSIGN(RecordFile* const records, history.records());
  TRY_ASSIGN(std::vector<AttemptRecord> attempts, records->AttemptsOf(job, uid));
  JsonArray items;
  for (AttemptRecord& attempt : attempts) {
    if (!rights.logs) {
      for (PodDeath& death : attempt.deaths) death.last_lines.clear();
      if (attempt.diagnosis) attempt.diagnosis->evidence.clear();
    }
    items.push_back(attempt.ToJson());
  }
  return JsonObject{{"items", std::move(items)}};
}

}  // namespace

Result<HttpResponse> AnswerAboutHistory(History& history, const Call& call) {
  const Strings& path = call.path;
  const bool wants_log = path.size() == 3 && path[0] == "logs";
  if (call.request.method != "GET" || (!wants_log && (path.size() > 2 || path[0] != "jobs")))
    return NoSuchRoute();
  TRY_ASSIGN(const Rights rights, call.Require(&Rights::jobs));
  if (wants_log) {
    TRY(call.Require(&Rights::logs));
    const int64_t offset = std::max<int64_t>(ParseInt(call.Parameter("offset")).value_or(0), 0);
    TRY_ASSIGN(
        std::string piece,
        history.logs().Read({call.ns, path[1], ParseInt(path[2]).value_or(0)}, offset, kLogPiece));
    return BytesResponse(std::move(piece));
  }
  TRY_ASSIGN(const Json list, path.size() == 1 ? ListJobs(history, call.ns, call.query)
                                               : ListAttempts(history, {call.ns, path[1]},
                                                              call.Parameter("uid"), rights));
  return JsonResponse(200, list);
}

}  // namespace heliostat
