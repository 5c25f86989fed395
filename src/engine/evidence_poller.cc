#include "engine/evidence_poller.h"

#include <algorithm>

#include "base/log.h"

namespace heliostat {
namespace {

// The pause between lookups in each of the two queues for the API server.
constexpr Duration kSpacing = 100ms;
// An answer is kept for a while, since a question often returns when a pod changes its state.
constexpr Duration kKeep = 1min;
constexpr Duration kDeniedPause = 5min;
// An answer outlasts this many failures, so that a hiccup does not change a job's message.
constexpr int64_t kMostFailures = 3;

// The least time between two lookups.
Duration ShortestPause(Topic topic, const PollRate& poll_rate) {
  if (topic == Topic::kNodes) return 1min;
  if (topic == Topic::kRayCrashes || topic == Topic::kRayStandstill) return 10s;
  if (topic == Topic::kRayActivity || topic == Topic::kRayActors || topic == Topic::kRayStartLogs)
    return poll_rate.ActivityInterval();
  return IsForRay(topic) ? 3s : 2s;
}

// Listing many tasks keeps the user's head busy, so the pause grows with their number.
Duration PauseForRay(JsonView answer, int64_t failures) {
  if (failures > 0) return Backoff(failures, 1s, 2min);
  return 10ms * answer["scanned"].Int().value_or(0);
}

// Trouble mostly shows early, so the API server is asked less often as time goes by.
Duration PauseForApiServer(int64_t repeats) {
  return repeats < 15 ? Backoff(repeats, 500ms, 4s) : 30s;
}

}  // namespace

void EvidencePoller::Ask(const ObjectId& job, const std::vector<Question>& questions) {
  const std::set<Question> wanted(questions.begin(), questions.end());
  if (const auto earlier = asked_by_.find(job); earlier != asked_by_.end()) {
    for (const Question& question : earlier->second) {
      if (wanted.contains(question)) continue;
      Entry& entry = entries_.at(question);
      entry.askers.erase(job);
      if (!entry.askers.empty()) continue;
      entry.expiry = loop_.After(kKeep, [this, question] { entries_.erase(question); });
    }
    asked_by_.erase(earlier);
  }
  for (const Question& question : wanted) {
    Entry& entry = entries_.try_emplace(question, loop_).first->second;
    entry.question = question;
    if (!entry.askers.insert(job).second) continue;
    entry.expiry = {};
    entry.repeats = 0;
    entry.has_new_asker.Notify();
    if (entry.task.empty()) entry.task.Spawn(Poll(entry));
  }
  if (!wanted.empty()) asked_by_[job] = wanted;
}

const Json* EvidencePoller::Find(const Question& question) const {
  const auto found = entries_.find(question);
  if (found == entries_.end()) return nullptr;
  const std::optional<Json>& answer = found->second.answer;
  return answer ? &*answer : nullptr;
}

Task<> EvidencePoller::Poll(Entry& entry) {
  const Topic topic = entry.question.topic;
  EvidenceReader reader(loop_, backend_);
  const auto pause = [&] {
    return loop_.Sleep(poll_rate_.AtLeast(ShortestPause(topic, poll_rate_)));
  };
  // Every running job asks for its activity. The first lookup waits, so short jobs cause none.
  if (topic == Topic::kRayActivity) co_await pause();
  for (int64_t failures = 0; !entry.askers.empty();) {
    co_await AwaitTurn(entry);
    if (entry.askers.empty()) break;
    Result<Json> answer = co_await LookUp(reader, entry.question);
    failures = answer ? 0 : failures + 1;
    const Duration pause_for_ray = PauseForRay(answer ? *answer : JsonView(), failures);
    if (answer || !entry.answer || failures > kMostFailures) {
      const Json news = std::move(answer).value_or(Json());
      if (entry.answer != news) {
        entry.answer = news;
        for (const ObjectId& job : entry.askers) on_change_(job);
      }
    }
    ++entry.repeats;
    co_await pause();
    if (entry.repeats == 0) continue;
    co_await entry.has_new_asker.Wait(IsForRay(topic) ? pause_for_ray
                                                      : PauseForApiServer(entry.repeats));
  }
}

Task<> EvidencePoller::AwaitTurn(const Entry& entry) {
  Duration delay = 0ms;
  if (!IsForRay(entry.question.topic)) {
    Time& next_turn = entry.repeats == 0 ? next_first_turn_ : next_repeat_turn_;
    // The delay is bounded, in case the clock has stepped back.
    const Duration longest = kSpacing * std::ssize(entries_);
    delay = std::clamp<Duration>(next_turn - loop_.Now(), 0ms, longest);
    next_turn = loop_.Now() + delay + kSpacing;
  }
  co_await loop_.Sleep(delay);
}

Async<Json> EvidencePoller::LookUp(EvidenceReader& reader, Question question) {
  const std::pair right(question.topic, question.about.ns);
  const auto denied = denied_until_.find(right);
  if (denied != denied_until_.end() && loop_.Now() < denied->second) co_return Json();
  Result<Json> answer = co_await reader.Answer(question);
  if (FailedWith(answer, Code::kDenied) && !IsForRay(question.topic)) {
    // Nodes have no namespace, so the other permissions are tested in the namespace of any job.
    const bool borrows = right.second.empty() && !asked_by_.empty();
    if (denied_until_.empty())
      notice_.Spawn(LogMissingRights(borrows ? asked_by_.begin()->first.second.ns : right.second));
    denied_until_[right] = loop_.Now() + kDeniedPause;
  }
  co_return answer;
}

// Tries all three rights, so that one warning can name all that are missing.
Task<> EvidencePoller::LogMissingRights(std::string ns) {
  EvidenceReader reader(loop_, backend_);
  const Key nothing{std::move(ns), "heliostat-probe"};
  Strings missing;
  for (const auto& [topic, right] : {std::pair{Topic::kLog, "get pods/log"},
                                     {Topic::kEvents, "list events"},
                                     {Topic::kNodes, "list nodes"}}) {
    if (FailedWith(co_await reader.Answer({topic, nothing}), Code::kDenied))
      missing.emplace_back(right);
  }
  if (missing.empty()) co_return;
  LogWarning("jobs still run, but diagnoses will be less detailed: the operator may not {}",
             Join(missing, ", "));
}

}  // namespace heliostat
