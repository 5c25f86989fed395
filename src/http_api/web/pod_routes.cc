#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "api/service/status.h"
#include "client/events.h"
#include "http_api/web/call.h"

namespace heliostat::page_routes {
namespace {

Json DescribePod(const Object& pod) {
  int64_t restarts = 0;
  for (const JsonView container : AllContainerStatuses(pod))
    restarts += container["restartCount"].Int().value_or(0);
  return JsonObject{{"name", pod.name()},
                    {"group", pod.Label(label::kGroup)},
                    {"status", PodStatusWord(pod)},
                    {"isReady", IsReady(pod)},
                    {"restarts", restarts},
                    {"node", pod["spec"]["nodeName"].Text()},
                    {"createdAt", FormatTime(pod.created())}};
}

Async<Objects> ClustersOf(Target& target, FoundObject found) {
  Objects clusters;
  if (!found.exists()) co_return clusters;
  const Result<Object> current = co_await ClusterOf(target, found.kind, found.object);
  if (FailedWith(current, Code::kNotFound)) co_return clusters;
  CO_TRY_ASSIGN(clusters.emplace_back(), current);
  const std::string pending = PendingClusterOf(found.object);
  if (pending.empty() || pending == current->name()) co_return clusters;
  if (const Result<Object> next = co_await target.Get(Kind::kRayCluster, pending))
    clusters.push_back(*next);
  co_return clusters;
}

}  // namespace

Async<Json> ListPodsAndEvents(PageCall& call) {
  // Each object's events take a request.
  constexpr size_t kMostObjectsWithEvents = 8;
  constexpr size_t kMostPods = 500;
  CO_TRY_ASSIGN(const FoundObject found, co_await call.Find());
  const Objects clusters = call.OrNotice("the pods", co_await ClustersOf(call.target, found));
  Objects pods;
  for (const Object& cluster : clusters) {
    std::ranges::move(call.OrNotice("the pods", co_await call.target.PodsOf(cluster.key())),
                      std::back_inserter(pods));
  }
  std::ranges::sort(pods, {}, [](const Object& pod) {
    return std::tuple(IsReady(pod), !IsHead(pod), pod.name());
  });
  if (pods.size() > kMostPods) {
    call.target.listener().Notice("only {} of {} pods are listed", kMostPods, pods.size());
    pods.resize(kMostPods);
  }

  Objects subjects = found.kind == Kind::kRayCluster ? Objects() : Objects{found.object};
  for (const Objects& more : {clusters, pods})
    subjects.insert(subjects.end(), more.begin(), more.end());
  subjects.resize(std::min(subjects.size(), kMostObjectsWithEvents));
  JsonArray events;
  for (const ObjectEvent& event :
       call.OrNotice("the events", co_await ListEventsAbout(call.target, subjects))) {
    events.push_back(JsonObject{{"at", FormatTime(event.at)},
                                {"isWarning", event.is_warning},
                                {"about", event.about},
                                {"reason", event.reason},
                                {"message", event.message}});
  }
  JsonArray listed;
  std::ranges::transform(pods, std::back_inserter(listed), DescribePod);
  co_return JsonObject{{"pods", std::move(listed)}, {"events", std::move(events)}};
}

}  // namespace heliostat::page_routes
