#include "ray/job_log.h"

#include <algorithm>

#include "base/signal.h"

namespace heliostat {
namespace {

constexpr Duration kLongestSilence = 10s;
// Tries in a row that pass nothing new.
constexpr int kFruitlessTries = 5;
constexpr uint64_t kLongLog = uint64_t{16} << 20U;

}  // namespace

void JobLog::Follow(const std::string& node_id) {
  if (following_.empty() && !node_id.empty()) following_.Spawn(KeepFollowing(node_id));
}

Task<> JobLog::KeepFollowing(std::string node_id) {
  for (int64_t fruitless = 1;; ++fruitless) {
    const uint64_t before = passed_;
    std::ignore = co_await Copy(node_id, /*follow=*/true);
    if (passed_ > before) fruitless = 1;
    co_await loop_.Sleep(Backoff(fruitless, 50ms, 5s));
  }
}

Async<> JobLog::Copy(const std::string& node_id, bool follow) {
  uint64_t offset = 0;
  const Result<> read =
      co_await client_.ReadLog(job_id_, node_id, follow, [&](std::string_view bytes) -> Result<> {
        if (shortcut_ && passed_ > kLongLog)
          return Fail(Code::kUnavailable, "there is a quicker way");
        const uint64_t old = std::min<uint64_t>(bytes.size(), passed_ - offset);
        offset += bytes.size();
        received_ += bytes.size();
        if (old == bytes.size()) return {};
        TRY(sink_(bytes.substr(old)));
        passed_ = offset;
        return {};
      });
  // A proxy may end a broken answer as if it were whole.
  if (read && offset < passed_)
    co_return Fail(Code::kUnavailable, "Ray sent less of the log than it had before");
  co_return read;
}

Async<> JobLog::TakeShortcut() {
  const Shortcut shortcut = std::exchange(shortcut_, nullptr);
  co_return co_await shortcut(passed_, [this](std::string_view bytes) -> Result<> {
    received_ += bytes.size();
    TRY(sink_(bytes));
    passed_ += bytes.size();
    return {};
  });
}

Task<> JobLog::CopyRest(const std::string& node_id, Result<>& outcome) {
  for (int fruitless = 1; fruitless <= kFruitlessTries; ++fruitless) {
    const uint64_t before = passed_;
    outcome = co_await Copy(node_id, /*follow=*/false);
    if (!outcome && shortcut_ && passed_ > kLongLog) outcome = co_await TakeShortcut();
    if (outcome) co_return;
    if (passed_ > before) fruitless = 1;
    co_await loop_.Sleep(Backoff(fruitless, 50ms, 1s));
  }
}

Task<> JobLog::AwaitSilence() {
  for (uint64_t before = UINT64_MAX; std::exchange(before, received_) != received_;) {
    co_await loop_.Sleep(kLongestSilence);
  }
}

Async<> JobLog::Finish(std::string node_id, Shortcut shortcut) {
  following_.Cancel();
  shortcut_ = std::move(shortcut);
  if (node_id.empty()) co_return {};  // The driver never started.
  Result<> outcome = Fail(Code::kUnavailable, "no answer in {}", FormatDuration(kLongestSilence));
  co_await Race(loop_, CopyRest(node_id, outcome), AwaitSilence());
  co_return outcome;
}

}  // namespace heliostat
