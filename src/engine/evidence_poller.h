#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "base/async/signal.h"
#include "engine/poll_rate.h"
#include "store/evidence_reader.h"

namespace heliostat {

using ObjectId = std::pair<Kind, Key>;

// Looks up the evidence that plans ask for, in the background and at a bounded rate, and keeps each
// answer fresh for as long as a plan asks for it.
class EvidencePoller {
 public:
  // `on_change` gets each job that has a new answer.
  EvidencePoller(EventLoop& loop, Backend& backend, const PollRate& poll_rate,
                 std::function<void(const ObjectId&)> on_change)
      : loop_(loop), backend_(backend), poll_rate_(poll_rate), on_change_(std::move(on_change)) {}

  // Replaces the job's earlier questions.
  void Ask(const ObjectId& job, const std::vector<Question>& questions);
  // The result is valid until the loop's next turn.
  const Json* Find(const Question& question) const;

 private:
  struct Entry {
    explicit Entry(EventLoop& loop) : has_new_asker(loop) {}

    Question question;
    std::optional<Json> answer;
    std::set<ObjectId> askers;
    int64_t repeats = 0;  // Counts the lookups since the last new asker.
    Signal has_new_asker;
    Timer expiry;
    TaskGroup task;
  };

  Task<> Poll(Entry& entry);
  Task<> AwaitTurn(const Entry& entry);
  Async<Json> LookUp(EvidenceReader& reader, Question question);
  Task<> LogMissingRights(std::string ns);

  EventLoop& loop_;
  Backend& backend_;
  const PollRate& poll_rate_;
  std::function<void(const ObjectId&)> on_change_;
  // Repeated lookups have their own queue, so that many stuck jobs do not delay a first lookup.
  Time next_first_turn_;
  Time next_repeat_turn_;
  std::map<std::pair<Topic, std::string>, Time> denied_until_;  // By namespace.
  std::map<ObjectId, std::set<Question>> asked_by_;
  std::map<Question, Entry> entries_;
  TaskGroup notice_;
};

}  // namespace heliostat
