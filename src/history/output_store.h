#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/async/event_loop.h"
#include "history/attempt_id.h"
#include "history/outputs.h"

namespace heliostat {

// The copies of each attempt's outputs, in a folder. docs/internals/formats.md gives the layout.
// A node's id must be a DNS label.
class OutputStore {
 public:
  struct Limits {
    Duration age{};
    int64_t bytes = 0;  // One attempt may use at most half of this limit.
  };

  OutputStore(EventLoop& loop, Path folder) : loop_(loop), folder_(std::move(folder)) {}

  void Limit(Limits limits) { limits_ = limits; }

  // An attempt is open from before its driver starts until its last files have been copied.
  Result<> Open(const AttemptId& attempt);
  void Close(const AttemptId& attempt);
  bool IsClosed(const AttemptId& attempt) const;
  void Remove(const AttemptId& attempt);

  // Returns nullopt if the attempt was never opened, or has been removed.
  std::optional<Outputs> Load(const AttemptId& attempt) const;
  Result<> Save(const AttemptId& attempt, const NodeOutputs& node);

  // Whether the attempt may grow by `bytes`. Old attempts are removed to make room.
  bool HasRoomFor(const AttemptId& attempt, int64_t bytes);
  // Counts `bytes` more against the limits, or fewer if the number is negative.
  void Charge(const AttemptId& attempt, int64_t bytes);
  // Returns the path of the stored copy of one file.
  Path FileOf(const AttemptId& attempt, const std::string& node, const std::string& path) const;

  // Removes the closed attempts that are past the limits, the oldest first.
  void Prune() { MakeRoom(0); }
  std::vector<AttemptId> OpenAttempts();

 private:
  struct Usage {
    int64_t bytes = 0;
    std::optional<Time> closed;
  };

  Path ClosedMarkerOf(const AttemptId& attempt) const {
    return attempt.PathIn(folder_) / "closed.json";
  }
  // Loads the usage from disk on the first call.
  std::map<AttemptId, Usage>& usage();
  bool MakeRoom(int64_t incoming);

  EventLoop& loop_;
  Path folder_;
  Limits limits_;
  std::optional<std::map<AttemptId, Usage>> usage_;
  int64_t total_bytes_ = 0;
};

}  // namespace heliostat
