#include "history/node_link.h"

#include "base/cleanup.h"
#include "base/encoding.h"

namespace heliostat {
namespace {

constexpr Duration kLongestPoll = 20s;
// A node that is alive polls again at once, also after its connection broke.
constexpr Duration kTimeToPollAgain = 3s;
// Listing a large folder on a busy node takes a while.
constexpr Duration kTimeToAnswer = 1min;

}  // namespace

Async<std::string> NodeLink::Ask(JsonObject question) {
  while (!question_.is_null()) co_await changed_.Wait();
  question["id"] = Hex(RandomBytes(8));
  question_ = std::move(question);
  const Cleanup withdraw([this] {
    question_ = nullptr;
    answer_.reset();
    changed_.Notify();
  });
  changed_.Notify();
  while (true) {
    if (answer_) co_return *std::move(answer_);
    if (is_dismissed_ || (open_polls_ == 0 && loop_.Now() >= due_))
      co_return Fail(Code::kUnavailable, "its pod is gone, or cannot reach Heliostat");
    co_await changed_.Wait(1s);
  }
}

void NodeLink::TakeAnswer(const std::string& id, Result<std::string> answer) {
  if (id.empty() || id != JsonView(question_)["id"].Text()) return;
  answer_ = std::move(answer);
  changed_.Notify();
}

Task<Json> NodeLink::AwaitQuestion() {
  Duration timeout = kTimeToPollAgain;
  ++open_polls_;
  const Cleanup leave([&] {
    --open_polls_;
    due_ = loop_.Now() + timeout;
  });
  const Time end = loop_.Now() + kLongestPoll;
  while (question_.is_null() || answer_) {
    if (is_dismissed_ || loop_.Now() >= end) co_return JsonObject();
    co_await changed_.Wait(end - loop_.Now());
  }
  timeout = kTimeToAnswer;
  co_return question_;
}

void NodeLink::Dismiss() {
  is_dismissed_ = true;
  changed_.Notify();
}

}  // namespace heliostat
