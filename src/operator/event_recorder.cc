#include "operator/event_recorder.h"

#include "base/encoding.h"
#include "base/json_text.h"
#include "base/log.h"

namespace heliostat {
namespace {

constexpr size_t kMostRoutine = 100;
constexpr size_t kMostUnsent = 1000;
// The API server takes 1,024 bytes, and mending a cut character may add a few.
constexpr size_t kLongestNote = 1000;

}  // namespace

EventRecorder::EventRecorder(EventLoop& loop, ObjectStore& store, std::string instance)
    : loop_(loop), store_(store), instance_(std::move(instance)), recorded_(loop) {
  sender_.Spawn(Send());
}

void EventRecorder::Record(const Event& event) {
  if (unsent_.size() >= (event.is_warning ? kMostUnsent : kMostRoutine)) return;
  const Object& about = event.regarding;
  Json object =
      NewObject(Kind::kEvent, {about.space(), Format("{}.{}", about.name(), Hex(RandomBytes(8)))});
  JsonObject& fields = MakeObject(object);
  fields["eventTime"] = FormatMicroTime(loop_.Now());
  fields["type"] = event.is_warning ? "Warning" : "Normal";
  fields["reason"] = event.reason;
  fields["action"] = "Reconcile";
  fields["note"] = ToValidUtf8(event.message.substr(0, kLongestNote));
  fields["reportingController"] = Lower(NameOf(event.kind)) + "-controller";
  fields["reportingInstance"] = instance_.substr(0, 128);
  fields["regarding"] = JsonObject{{"apiVersion", InfoOf(event.kind).api_version},
                                   {"kind", NameOf(event.kind)},
                                   {"namespace", about.space()},
                                   {"name", about.name()},
                                   {"uid", about.uid()}};
  unsent_.push_back(WriteJson(object));
  recorded_.Notify();
}

Task<> EventRecorder::Send() {
  for (bool has_complained = false;; unsent_.pop_front()) {
    while (unsent_.empty()) co_await recorded_.Wait();
    const Result<Object> sent =
        co_await store_.Create(Kind::kEvent, ParseJson(unsent_.front()).value_or(Json()));
    const bool space_is_closing = !sent && sent.error().message.contains("being terminated");
    if (FailedWith(sent, Code::kDenied) && !space_is_closing &&
        !std::exchange(has_complained, true)) {
      LogWarning("jobs run, but without events: {}", sent.error().message);
    }
  }
}

}  // namespace heliostat
