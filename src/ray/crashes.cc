#include "ray/crashes.h"

#include <algorithm>

#include "ray/state.h"

namespace heliostat {
namespace {

std::string ProcessKey(JsonView record) {
  return Format("{}/{}", record["node_id"].Text(), record["pid"].ScalarText());
}

// Says what the job's dead workers were running. A worker is listed by its id if a task failed with
// it, and by its ProcessKey if it was an actor, which may have died between two tasks.
Async<StringMap> FindLostWork(JobsClient& ray, std::string ray_job_id) {
  std::vector<StateFilter> filters = {{"state", "=", "FAILED"}, {"job_id", "=", ray_job_id}};
  CO_TRY_ASSIGN(const StateList tasks, co_await ListState(ray, "tasks", filters));
  filters.front().value = "DEAD";
  CO_TRY_ASSIGN(const StateList actors, co_await ListState(ray, "actors", filters));
  StringMap work;
  for (const JsonView task : tasks.Items()) {
    if (HasLostItsWorker(task))
      work.emplace(task["worker_id"].Text(), "task " + task["name"].Text());
  }
  for (const JsonView actor : actors.Items())
    work.emplace(ProcessKey(actor), "actor " + actor["class_name"].Text());
  co_return work;
}

Async<std::string> ReadErrors(JobsClient& ray, CrashedWorker worker) {
  CO_TRY_ASSIGN(const Strings files,
                co_await ListLogFiles(ray, worker.node_id, Format("worker-{}-*.err", worker.id)));
  if (files.empty()) co_return Fail(Code::kNotFound, "Ray has no log of worker {}", worker.id);
  // A crash prints the native stack twice, and then Python's.
  co_return co_await ReadLogFileTail(ray, worker.node_id, files.front(), 200, size_t{32} << 10U);
}

}  // namespace

bool HasLostItsWorker(JsonView task) {
  const std::string error = task["error_type"].Text();
  return error == "WORKER_DIED" || error == "ACTOR_DIED" || error == "ACTOR_UNAVAILABLE" ||
         error == "OUT_OF_MEMORY";
}

Async<std::vector<CrashedWorker>> FindCrashedWorkers(JobsClient& ray, std::string ray_job_id) {
  CO_TRY_ASSIGN(const StringMap work, co_await FindLostWork(ray, ray_job_id));
  std::vector<CrashedWorker> crashed;
  if (work.empty()) co_return crashed;
  const std::vector<StateFilter> unasked = {{"is_alive", "=", "False"},
                                            {"exit_type", "!=", "INTENDED_SYSTEM_EXIT"}};
  CO_TRY_ASSIGN(const StateList workers, co_await ListState(ray, "workers", unasked));
  Time driver_end = Time::max();
  for (const JsonView worker : workers.Items()) {
    const std::string id = worker["worker_id"].Text();
    const std::string exit = worker["exit_type"].Text();
    const Time at(Duration(worker["end_time_ms"].Int().value_or(0)));
    if (worker["worker_type"].Text() == "DRIVER" && id.starts_with(ray_job_id)) driver_end = at;
    const auto found = work.contains(id) ? work.find(id) : work.find(ProcessKey(worker));
    if (found == work.end()) continue;
    // An actor may exit of its own accord, but a task that calls sys.exit fails.
    const bool was_actor = work.contains(ProcessKey(worker));
    if (was_actor && exit != "SYSTEM_ERROR" && exit != "NODE_OUT_OF_MEMORY") continue;
    crashed.push_back({id, worker["node_id"].Text(), worker["pid"].Int().value_or(0), found->second,
                       at, exit == "NODE_OUT_OF_MEMORY", worker["exit_detail"].Text()});
  }
  // Ray reports the workers that it kills after their owner or their node has gone as errors too.
  std::erase_if(crashed, [&](const CrashedWorker& worker) {
    const std::string detail = Lower(worker.detail);
    return !worker.is_out_of_memory && (worker.at >= driver_end || detail.contains("owner") ||
                                        detail.contains("node has died"));
  });
  std::ranges::sort(crashed, std::greater(), &CrashedWorker::at);
  co_return crashed;
}

Async<Json> DescribeCrashes(EventLoop& loop, JobsClient& ray, std::string ray_job_id) {
  constexpr size_t kLongestDetail = 1500;
  CO_TRY_ASSIGN(auto crashed, co_await FindCrashedWorkers(ray, ray_job_id));
  if (crashed.empty()) {
    // Workers report their tasks once a second, so the newest crash may not be listed yet.
    co_await loop.Sleep(2s);
    CO_TRY_ASSIGN(crashed, co_await FindCrashedWorkers(ray, ray_job_id));
  }
  JsonArray newest;
  for (size_t i = 0; i < std::min<size_t>(crashed.size(), 3); ++i) {
    const CrashedWorker& worker = crashed[i];
    const Result<std::string> log = co_await ReadErrors(ray, worker);
    newest.push_back(JsonObject{{"what", worker.what},
                                {"node", worker.node_id},
                                {"pid", worker.pid},
                                {"at", FormatTime(worker.at)},
                                {"isOutOfMemory", worker.is_out_of_memory},
                                {"detail", PlainText(worker.detail.substr(0, kLongestDetail))},
                                {"log", log ? Json(PlainText(*log)) : Json()}});
  }
  co_return JsonObject{{"count", crashed.size()}, {"newest", std::move(newest)}};
}

}  // namespace heliostat
