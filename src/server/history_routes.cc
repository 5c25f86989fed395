#include "server/history_routes.h"

#include "api/selector.h"
#include "backend/rest.h"
#include "net/url.h"

namespace heliostat {
namespace {

constexpr size_t kLogPiece = size_t{1} << 20U;
constexpr int64_t kMostJobs = 10'000;
// A selector that matches little must not hold the loop up for a whole history.
constexpr int64_t kMostVisited = 2 * kMostJobs;

Result<Json> ListJobs(History& history, const std::string& space, const StringMap& query) {
  const int64_t limit = ParseInt(Lookup(query, "limit")).value_or(100);
  if (limit < 1 || limit > kMostJobs)
    return Fail(Code::kInvalid, "the limit must be from 1 to {}", kMostJobs);
  TRY_ASSIGN(const Selector selector, Selector::Parse(Lookup(query, "labelSelector")));
  TRY_ASSIGN(RecordFile* const records, history.records());
  JsonArray items;
  bool has_more = false;
  int64_t visited = 0;
  TRY(records->VisitJobs(space, [&](const Object& job) {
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

Async<HttpResponse> Answer(History& history, const HttpRequest& request,
                           const std::function<Async<Rights>(std::string)>& rights_in) {
  const Failure no_route = Fail(Code::kNotFound, "there is no such route");
  if (request.method != "GET" || !request.target.starts_with(kOwnRoutes)) co_return no_route;
  CO_TRY_ASSIGN(const RequestTarget target,
                RequestTarget::Parse(request.target.substr(kOwnRoutes.size())));
  std::span<const std::string> path = target.segments;
  std::string space;
  if (path.size() > 2 && path[0] == "namespaces") space = std::exchange(path, path.subspan(2))[1];
  const bool wants_log = path.size() == 3 && path[0] == "logs";
  if (!wants_log && (path.empty() || path.size() > 2 || path[0] != "jobs")) co_return no_route;

  CO_TRY_ASSIGN(const Rights rights, co_await rights_in(space));
  if (!rights.jobs || (wants_log && !rights.logs)) {
    co_return Fail(Code::kDenied, "that takes the right to {} in namespace \"{}\"",
                   rights.jobs ? "get pods/log" : "list rayjobs", space);
  }
  if (wants_log) {
    const int64_t offset =
        std::max<int64_t>(ParseInt(Lookup(target.query, "offset")).value_or(0), 0);
    CO_TRY_ASSIGN(
        std::string piece,
        history.logs().Read({space, path[1], ParseInt(path[2]).value_or(0)}, offset, kLogPiece));
    // A proxy rewrites what it takes for a page.
    co_return HttpResponse{200, {{"Content-Type", "application/octet-stream"}}, std::move(piece)};
  }
  CO_TRY_ASSIGN(const Json list,
                path.size() == 1
                    ? ListJobs(history, space, target.query)
                    : ListAttempts(history, {space, path[1]}, Lookup(target.query, "uid"), rights));
  co_return JsonResponse(200, list);
}

}  // namespace

Task<> ServeHistory(History& history, Exchange& exchange,
                    std::function<Async<Rights>(std::string)> rights_in) {
  Result<HttpResponse> response = co_await Answer(history, exchange.request(), rights_in);
  co_await exchange.Respond(response ? *std::move(response) : ErrorResponse(response.error()));
}

}  // namespace heliostat
