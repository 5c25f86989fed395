#include "client/events.h"

#include <algorithm>

#include "net/http/url.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// Reads an event of either API group.
ObjectEvent ReadEvent(JsonView event, const Object& about) {
  Time at;
  for (const JsonView time :
       {event["eventTime"], event["lastTimestamp"], event["series"]["lastObservedTime"]})
    at = std::max(at, time.Timestamp().value_or(Time()));
  return {at, event["type"].Text() == "Warning", about.name(), event["reason"].Text(),
          event["message"].Text(event["note"].Text())};
}

}  // namespace

Async<std::vector<ObjectEvent>> ListEventsAbout(Target& target, Objects objects) {
  std::vector<ObjectEvent> events;
  for (const Object& object : objects) {
    // The local service has only the group events.k8s.io, which Kubernetes' `view` role lacks.
    if (target.is_local()) {
      CO_TRY_ASSIGN(const Json list, co_await target.CallApi(WithQuery(
                                         RestPath(Kind::kEvent, {.ns = object.ns()}),
                                         {{"fieldSelector", "regarding.uid=" + object.uid()}})));
      for (const JsonView event : JsonView(list)["items"].Items())
        events.push_back(ReadEvent(event, object));
      continue;
    }
    CO_TRY(co_await target.ListEvents(object.key(), [&](JsonView event) {
      if (event["involvedObject"]["uid"].Text() == object.uid())
        events.push_back(ReadEvent(event, object));
    }));
  }
  std::ranges::sort(events, std::greater(), &ObjectEvent::at);
  co_return events;
}

}  // namespace heliostat
