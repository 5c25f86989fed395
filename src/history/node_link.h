#pragma once

#include <optional>
#include <string>

#include "base/async/signal.h"
#include "base/json/json.h"

namespace heliostat {

// Sends requests to a process in a pod that may not accept connections. The process long-polls
// instead: each poll carries the answer to the last question, and waits for the next question.
class NodeLink {
 public:
  // The node counts as gone if its first poll does not arrive within `timeout`.
  NodeLink(EventLoop& loop, Duration timeout)
      : loop_(loop), due_(loop.Now() + timeout), changed_(loop) {}

  // Sends one question at a time. Fails with kUnavailable if the node is gone.
  Async<std::string> Ask(JsonObject question);

  // Takes the answer to the question with this id. An answer to any other is dropped.
  void TakeAnswer(const std::string& id, Result<std::string> answer);
  // Returns the unanswered question with an `id` added, or an empty object if the poll times out.
  // Cancel the task if the node disconnects.
  Task<Json> AwaitQuestion();

  // Ends the present poll and all later ones at once.
  void Dismiss();
  bool is_dismissed() const { return is_dismissed_; }

 private:
  EventLoop& loop_;
  Time due_;  // The deadline for the next poll.
  int open_polls_ = 0;
  Json question_;  // Null unless a question is pending.
  std::optional<Result<std::string>> answer_;
  bool is_dismissed_ = false;
  Signal changed_;
};

}  // namespace heliostat
