#include "daemons/local_service/recent_events.h"

#include <algorithm>

#include "base/json/text.h"
#include "net/http/url.h"
#include "store/rest.h"

namespace heliostat {
namespace {

constexpr size_t kMostEvents = 200;

// `term` is as in "regarding.name=pi", with "=", "==" or "!=".
bool Satisfies(const Object& event, std::string_view term) {
  auto [path, wanted, found] = Cut(term, "=");
  const bool is_negated = path.ends_with('!');
  if (is_negated) path.remove_suffix(1);
  if (wanted.starts_with('=')) wanted.remove_prefix(1);
  JsonView field = event.view();
  for (const std::string& step : Split(path, '.')) field = field[step];
  return (field.Text() == wanted) != is_negated;
}

}  // namespace

void RecentEvents::Record(const Event& event) {
  if (events_.size() == kMostEvents) events_.pop_front();
  events_.push_back(WriteJson(event.ToObject(WallClock(), "local")));
}

HttpResponse RecentEvents::Answer(const HttpRequest& request) const {
  const Result<Json> list = List(request);
  return list ? JsonResponse(200, *list) : ErrorResponse(list.error());
}

Result<Json> RecentEvents::List(const HttpRequest& request) const {
  TRY_ASSIGN(const RequestTarget target, RequestTarget::Parse(request.target));
  const std::optional<RestRoute> route = RestRoute::Parse(target.segments);
  if (!route || !route->key.name.empty() || request.method != "GET" || AsksToWatch(target.query))
    return Fail(Code::kInvalid, "local events can only be listed");

  const Strings terms = Split(Lookup(target.query, "fieldSelector"), ',');
  JsonArray items;
  for (const std::string& text : events_) {
    const Object event(ParseJson(text).value_or(Json()));
    if (event.ns() == route->key.ns &&
        std::ranges::all_of(terms, [&](const std::string& term) { return Satisfies(event, term); }))
      items.push_back(event.json());
  }
  return JsonObject{{"apiVersion", InfoOf(Kind::kEvent).api_version},
                    {"kind", "EventList"},
                    {"metadata", JsonObject()},
                    {"items", std::move(items)}};
}

}  // namespace heliostat
