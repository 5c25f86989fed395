#include "daemons/operator/event_recorder.h"

#include "base/json/text.h"
#include "base/log.h"

namespace heliostat {
namespace {

constexpr size_t kMostRoutine = 100;
constexpr size_t kMostUnsent = 1000;

}  // namespace

EventRecorder::EventRecorder(EventLoop& loop, ObjectStore& store, std::string instance)
    : loop_(loop), store_(store), instance_(std::move(instance)), recorded_(loop) {
  sender_.Spawn(Send());
}

void EventRecorder::Record(const Event& event) {
  if (unsent_.size() >= (event.is_warning ? kMostUnsent : kMostRoutine)) return;
  unsent_.push_back(WriteJson(event.ToObject(loop_.Now(), instance_)));
  recorded_.Notify();
}

Task<> EventRecorder::Send() {
  for (bool has_complained = false;; unsent_.pop_front()) {
    while (unsent_.empty()) co_await recorded_.Wait();
    const Result<Object> sent =
        co_await store_.Create(Kind::kEvent, ParseJson(unsent_.front()).value_or(Json()));
    const bool ns_is_terminating = !sent && sent.error().message.contains("being terminated");
    if (FailedWith(sent, Code::kDenied) && !ns_is_terminating &&
        !std::exchange(has_complained, true)) {
      LogWarning("cannot record Kubernetes events, though jobs still run: {}",
                 sent.error().message);
    }
  }
}

}  // namespace heliostat
