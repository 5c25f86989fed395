#include "store/evidence_reader.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/async/signal.h"
#include "plan/pods/resources.h"
#include "plan/references.h"
#include "plan/trim.h"
#include "ray/activity.h"
#include "ray/crashes.h"
#include "ray/node_logs.h"
#include "ray/state.h"
#include "store/ray_access.h"

namespace heliostat {
namespace {

Async<Json> SurveyNodes(ObjectStore& store) {
  std::set<std::string> architectures;
  Json largest = JsonObject();
  bool has_nodes = false;
  CO_TRY(co_await store.List({Kind::kNode}, [&](const Object& node) {
    has_nodes = true;
    architectures.insert(node["status"]["nodeInfo"]["architecture"].Text());
    for (const auto& [name, amount] : node["status"]["allocatable"].Fields()) {
      if (ReadAmount(JsonView(largest)[name]).value_or(Quantity()) <
          ReadAmount(amount).value_or(Quantity())) {
        At(largest, {name}) = amount.json();
      }
    }
  }));
  if (!has_nodes) co_return Json();
  architectures.erase("");
  co_return JsonObject{
      {"architectures", ToJson(Strings(architectures.begin(), architectures.end()))},
      {"largest", std::move(largest)}};
}

// Counts and times are left out, so that the answer changes only when there is news.
Async<Json> SummarizeEvents(Backend& backend, Key about) {
  constexpr size_t kLongestMessage = 1000;
  std::map<std::pair<std::string, std::string>, Time> latest;
  Json summary = JsonObject();
  CO_TRY(co_await backend.ListEvents(std::move(about), [&](JsonView event) {
    const std::string uid = event["involvedObject"]["uid"].Text();
    const std::string reason = event["reason"].Text();
    const std::string message = event["message"].Text();
    // These messages follow the event that gives the cause, and have the same reason.
    const bool is_consequence = message.starts_with("Error: ") ||
                                message.starts_with("Unable to attach or mount") ||
                                message.contains("tasks in gang unschedulable");
    if (is_consequence && reason != "FailedCreate") return;
    const Time at = event["lastTimestamp"].Timestamp().value_or(Time());
    if (Time& newest = latest[{uid, reason}]; at >= newest) {
      newest = at;
      At(summary, {uid, "name"}) = event["involvedObject"]["name"].Text();
      At(summary, {uid, reason}) = PlainText(message.substr(0, kLongestMessage));
    }
  }));
  co_return summary;
}

Async<Json> FindSubmitterPods(ObjectStore& store, Key job, std::string uid) {
  constexpr size_t kMostPods = 2;
  CO_TRY_ASSIGN(Objects pods, co_await store.ListAll({Kind::kPod, job.ns, "job-name=" + job.name}));
  std::erase_if(pods, [&](const Object& pod) { return pod.controller().uid != uid; });
  std::ranges::sort(pods, std::greater(), &Object::created);
  pods.resize(std::min(pods.size(), kMostPods));
  JsonArray newest;
  for (const Object& pod : pods) newest.push_back(TrimForDiagnosis(pod).json());
  co_return newest;
}

Async<Json> ReadInputVersions(ObjectStore& store, Key key) {
  CO_TRY_ASSIGN(const Object job, co_await store.Get(Kind::kRayJob, key));
  Strings versions;
  for (const auto& [kind, name] : References(Kind::kRayJob, job.view())) {
    const Result<Object> input = co_await store.Get(kind, {key.ns, name});
    if (!FailedWith(input, Code::kNotFound)) CO_TRY(input);
    versions.push_back(input ? input->version() : "none");
  }
  co_return Json(Join(versions, " "));
}

}  // namespace

Async<Json> EvidenceReader::Answer(Question question) {
  const bool is_one_short_request =
      question.topic != Topic::kNodes && question.topic < Topic::kRayStartLogs;
  const Duration limit = is_one_short_request ? 5s : 30s;
  Result<Json> answer = co_await WithTimeout(loop_, limit, LookUp(question));
  // The head may have a new address, or a new token.
  if (!answer) client_.reset();
  co_return answer;
}

Async<Json> EvidenceReader::LookUp(const Question& question) {
  if (IsForRay(question.topic)) co_return co_await AskRay(question);
  switch (question.topic) {
    case Topic::kNodes: co_return co_await SurveyNodes(backend_.store());
    case Topic::kEvents: co_return co_await SummarizeEvents(backend_, question.about);
    case Topic::kSubmitterPods:
      co_return co_await FindSubmitterPods(backend_.store(), question.about, question.part);
    case Topic::kInputVersions:
      co_return co_await ReadInputVersions(backend_.store(), question.about);
    default: break;
  }
  CO_TRY_ASSIGN(const std::string tail,
                co_await backend_.ReadLogTail(question.about, question.part, question.previous));
  // For a log that has been removed, the kubelet sends its error as if it were the log.
  if (tail.starts_with("unable to retrieve container logs"))
    co_return Fail(Code::kNotFound, "{}", tail);
  co_return Json(ToValidUtf8(LastLines(Trim(tail), kLogTailLines)));
}

Async<Json> EvidenceReader::AskRay(const Question& question) {
  const DriverAddress& ray = question.ray;
  if (!ray.dashboard) co_return Json();
  if (!client_) {
    dashboard_ = backend_.Reach(*ray.dashboard);
    client_.emplace(loop_, *dashboard_);
    if (!ray.token_secret.empty())
      CO_TRY(
          co_await UseRayToken(backend_.store(), {question.about.ns, ray.token_secret}, *client_));
  }
  if (question.topic == Topic::kRayDrivers) co_return co_await client_->SummarizeDrivers();
  if (question.topic == Topic::kRayNodes) co_return co_await ListRayNodes(*client_);
  if (question.topic == Topic::kRayStartLogs) co_return co_await ReadWorkerStartLogs(*client_);

  CO_TRY_ASSIGN(const std::optional<RayJobInfo> job, co_await client_->Find(ray.job_id));
  if (!job || job->node_id.empty()) co_return Json();
  if (question.topic == Topic::kRayDriverLog) {
    CO_TRY_ASSIGN(const std::string tail,
                  co_await ReadLogFileTail(*client_, job->node_id, DriverLogName(ray.job_id), 300,
                                           size_t{64} << 10U));
    co_return Json(PlainText(tail));
  }
  const std::string& id = job->ray_job_id;
  if (id.empty()) co_return Json();  // The driver has not connected to Ray.
  if (question.topic == Topic::kRayActivity) co_return co_await ReadActivity(*client_, id);
  if (question.topic == Topic::kRayActors) co_return co_await ListLiveActors(*client_, id);
  if (question.topic == Topic::kRayCrashes) co_return co_await DescribeCrashes(loop_, *client_, id);
  co_return co_await WatchForStandstill(loop_, *client_, id);
}

}  // namespace heliostat
