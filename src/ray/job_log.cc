#include "ray/job_log.h"

#include <algorithm>

#include "base/async/signal.h"

namespace heliostat {
namespace {

constexpr Duration kLogIdleTimeout = 10s;
// Finish gives up after this many consecutive attempts that copy no new bytes.
constexpr int kMaxTriesWithoutProgress = 5;
// Within both limits, rereading the whole log is cheaper than trying an agent that may be down.
constexpr int64_t kShortLog = int64_t{64} << 10U;
constexpr Duration kShortJob = 30s;
// Polls are spaced so that reading old bytes again takes about 4 MB/s at most.
constexpr int64_t kSkippedBytesPerMs = 4096;

}  // namespace

void JobLog::Follow(std::string node_id, std::unique_ptr<Http> agent) {
  CHECK(!has_node());
  node_id_ = std::move(node_id);
  agent_ = std::move(agent);
  began_ = loop_.Now();
  following_.Spawn(KeepFollowing());
}

Task<> JobLog::KeepFollowing() {
  co_await loop_.Sleep(0ms);  // A caller that calls Finish at once needs no poll.
  for (int64_t idle_polls = 1;; ++idle_polls) {
    const int64_t passed_before = passed_;
    const int64_t received_before = received_;
    std::ignore = co_await CopyNewBytes();
    if (passed_ > passed_before) idle_polls = 1;
    const int64_t skipped = (received_ - received_before) - (passed_ - passed_before);
    co_await loop_.Sleep(
        std::max(Backoff(idle_polls, 100ms, 1s), Duration(skipped / kSkippedBytesPerMs)));
  }
}

bool JobLog::PrefersAgent() const {
  return agent_ && loop_.Now() >= next_agent_try_ &&
         (passed_ > kShortLog || loop_.Now() - began_ > kShortJob);
}

Result<> JobLog::Pass(std::string_view bytes) {
  if (!bytes.empty()) TRY(sink_(bytes));
  passed_ += std::ssize(bytes);
  return {};
}

Async<> JobLog::CopyNewBytes() {
  if (!PrefersAgent()) {
    const Result<> copied = co_await CopyFromDashboard(/*may_switch=*/true);
    if (copied || !PrefersAgent()) co_return copied;
  }
  Result<> passed;
  const Result<> read =
      co_await client_.ReadLogFrom(*agent_, file_, passed_, [&](std::string_view bytes) {
        received_ += std::ssize(bytes);
        return passed = Pass(bytes);
      });
  if (read || !passed) co_return read;
  next_agent_try_ = loop_.Now() + 1min;
  co_return co_await CopyFromDashboard(/*may_switch=*/false);
}

Async<> JobLog::CopyFromDashboard(bool may_switch) {
  int64_t offset = 0;
  CO_TRY(co_await client_.ReadLog(file_, node_id_, [&](std::string_view bytes) -> Result<> {
    if (may_switch && PrefersAgent()) return Fail(Code::kUnavailable, "the agent is quicker");
    const int64_t old = std::min<int64_t>(std::ssize(bytes), passed_ - offset);
    offset += std::ssize(bytes);
    received_ += std::ssize(bytes);
    return Pass(bytes.substr(old));
  }));
  // A proxy may pass on a truncated response as if it were complete.
  if (offset < passed_)
    co_return Fail(Code::kUnavailable, "Ray sent less of the log than it had before");
  co_return {};
}

Task<> JobLog::CopyRest(Result<>& outcome) {
  for (int tries = 1; tries <= kMaxTriesWithoutProgress; ++tries) {
    const int64_t before = passed_;
    outcome = co_await CopyNewBytes();
    if (outcome) co_return;
    if (passed_ > before) tries = 1;
    co_await loop_.Sleep(Backoff(tries, 50ms, 1s));
  }
}

Task<> JobLog::AwaitIdleTimeout() {
  for (int64_t before = -1; std::exchange(before, received_) != received_;) {
    co_await loop_.Sleep(kLogIdleTimeout);
  }
}

Async<> JobLog::Finish() {
  following_.Cancel();
  if (!has_node()) co_return {};  // The driver never started.
  Result<> outcome = Fail(Code::kUnavailable, "no answer in {}", FormatDuration(kLogIdleTimeout));
  co_await Race(loop_, CopyRest(outcome), AwaitIdleTimeout());
  co_return outcome;
}

}  // namespace heliostat
