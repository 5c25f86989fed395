#pragma once

#include <optional>
#include <string>

#include "base/async/signal.h"
#include "base/json/json.h"

namespace heliostat {

// Lets us ask questions of a process in a pod, which we may be unable to connect to. The process
// polls us instead: each poll brings the answer to the last question, and waits for the next.
class NodeLink {
 public:
  // The node counts as gone if it has not polled within `patience`.
  NodeLink(EventLoop& loop, Duration timeout)
      : loop_(loop), due_(loop.Now() + timeout), changed_(loop) {}

  // Questions go one at a time. It fails with kUnavailable if the node is gone.
  Async<std::string> Ask(JsonObject question);

  // Takes the answer to the question with this id. An answer to any other is dropped.
  void TakeAnswer(const std::string& id, Result<std::string> answer);
  // The unanswered question, with an `id` added, or an empty object if none comes for a while.
  // Cancel it if the node hangs up.
  Task<Json> AwaitQuestion();

  // Ends the present poll and all later ones at once.
  void Dismiss();
  bool is_dismissed() const { return is_dismissed_; }

 private:
  EventLoop& loop_;
  Time due_;  // By when the next poll must come.
  int open_polls_ = 0;
  Json question_;  // Null unless one is being asked.
  std::optional<Result<std::string>> answer_;
  bool is_dismissed_ = false;
  Signal changed_;
};

}  // namespace heliostat
