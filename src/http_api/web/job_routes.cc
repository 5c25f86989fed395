#include "base/encoding.h"
#include "client/explanation.h"
#include "client/history_client.h"
#include "client/jobs.h"
#include "client/run_comparison.h"
#include "client/run_description.h"
#include "client/summary.h"
#include "http_api/web/call.h"

namespace heliostat::page_routes {
namespace {

// Returns what `why` says about each attempt, in order.
JsonArray ExplainAttempts(const Explanation& explanation) {
  std::map<int64_t, Json> attempts = {{explanation.attempt.number, explanation.ToJson()}};
  for (const AttemptRecord& other : explanation.others) {
    attempts[other.number] =
        Explanation{.attempt = other, .job_exists = explanation.job_exists, .now = explanation.now}
            .ToJson();
  }
  JsonArray list;
  for (auto& [number, attempt] : attempts) {
    MakeObject(attempt).erase("otherAttempts");
    list.push_back(std::move(attempt));
  }
  return list;
}

Json PlottedUsage(const std::optional<UsageReport>& usage) {
  if (!usage) return nullptr;
  Json json = usage->ToJson();
  At(json, {"points"}) = JsonView(usage->series.ToJson())["points"].json();
  At(json, {"requested"}) = ToJson(usage->TotalRequests());
  return json;
}

Async<std::string> ReadOutputPiece(Target& target, AttemptId attempt, std::string node,
                                   std::string path, int64_t bytes, int64_t offset) {
  if (offset >= bytes) co_return "";
  HistoryClient history(target);
  CO_TRY_ASSIGN(std::string piece, co_await history.ReadOutput(attempt, node, path, offset));
  if (piece.empty()) co_return Fail(Code::kConflict, "{} is shorter than its listed size", path);
  co_return piece;
}

Async<AttemptOutputs> FindOutputs(const PageCall& call) {
  CO_TRY_ASSIGN(const std::optional<int64_t> attempt, call.Number("attempt"));
  CO_TRY_ASSIGN(FoundObject found, co_await call.Find());
  co_return co_await ListOutputs(call.target, std::move(found), attempt);
}

}  // namespace

Async<Json> DescribeJob(PageCall& call) {
  CO_TRY_ASSIGN(const std::optional<int64_t> attempt, call.Number("attempt"));
  CO_TRY_ASSIGN(const FoundObject found, co_await call.FindMasked(call.Variable("name")));
  CO_TRY_ASSIGN(const RunDescription run, co_await DescribeRun(call.target, found));
  CO_TRY_ASSIGN(const Explanation explanation,
                co_await ExplainJob(call.target, found, attempt, /*looks_inside=*/false));
  const Object summary = SummaryOf(Kind::kRayJob, run.job);
  Json described = run.ToJson();
  MakeObject(described).erase("outputs");
  co_return JsonObject{{"summary", (found.exists() ? summary : SummaryOfDeleted(summary)).json()},
                       {"run", std::move(described)},
                       {"attempt", explanation.attempt.number},
                       {"attempts", ExplainAttempts(explanation)},
                       {"usage", PlottedUsage(explanation.usage)}};
}

Async<Json> LookInsideJob(PageCall& call) {
  CO_TRY_ASSIGN(FoundObject found, co_await call.Find());
  CO_TRY_ASSIGN(const Explanation explanation,
                co_await ExplainJob(call.target, std::move(found), std::nullopt));
  co_return explanation.ToJson();
}

Async<Json> CompareJobs(PageCall& call) {
  CO_TRY_ASSIGN(FoundObject first, co_await call.FindMasked(call.Variable("name")));
  CO_TRY_ASSIGN(FoundObject second, co_await call.FindMasked(call.Parameter("with")));
  const size_t most_code_bytes = call.page.options.is_personal ? SIZE_MAX : size_t{32} << 20U;
  CO_TRY_ASSIGN(const RunComparison comparison,
                co_await call.page.comparisons.Run(CompareRuns(
                    call.target, std::move(first), std::move(second), most_code_bytes)));
  co_return comparison.ToJson();
}

Async<Json> ListJobOutputs(PageCall& call) {
  CO_TRY_ASSIGN(const AttemptOutputs outputs, co_await FindOutputs(call));
  JsonArray items;
  for (const NodeOutputs& node : outputs.nodes) {
    for (const auto& [path, file] : node.files) {
      // A path need not be UTF-8, so the page names a file by its `key`.
      items.push_back(JsonObject{{"path", path},
                                 {"key", Base64(Format("{}/{}", node.id, path))},
                                 {"pod", node.pod},
                                 {"bytes", file.bytes},
                                 {"link", file.link}});
    }
  }
  co_return JsonObject{{"items", std::move(items)}};
}

Async<Json> OfferOutput(PageCall& call) {
  CO_TRY_ASSIGN(const AttemptOutputs outputs, co_await FindOutputs(call));
  const std::string key = DecodeBase64(call.Parameter("key")).value_or("");
  const std::string path(Cut(key, "/").after);
  const auto node = std::ranges::find(outputs.nodes, Cut(key, "/").before, &NodeOutputs::id);
  if (node == outputs.nodes.end() || !node->files.contains(path))
    co_return Fail(Code::kNotFound, "the job has no output {}", path);
  const auto read = [target = std::shared_ptr(call.LastingTarget()), attempt = outputs.attempt,
                     id = node->id, path, bytes = node->files.at(path).bytes](int64_t offset) {
    return ReadOutputPiece(*target, attempt, id, path, bytes, offset);
  };
  // A browser would not say why a download failed, so its start is tried here.
  CO_TRY(co_await read(0));
  CO_TRY_ASSIGN(const std::string url, call.page.downloads.Offer(Path(path).filename(), read));
  co_return JsonObject{{"url", url}};
}

}  // namespace heliostat::page_routes
