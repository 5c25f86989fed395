#include "http_api/web/dashboards.h"

#include <algorithm>

#include "net/socket.h"

namespace heliostat {

Async<std::string> Dashboards::Open(TargetPtr target, Object cluster) {
  constexpr size_t kMostDashboards = 32;
  CO_TRY_ASSIGN(RayAccess ray, co_await FindRay(*target, cluster));
  if (const auto found = std::ranges::find(opened_, cluster.uid(), &Opened::cluster_uid);
      found != opened_.end()) {
    found->ray = std::move(ray);
    co_return found->relay->EntryUrl();
  }
  CO_TRY_ASSIGN(Fd listener, ListenTcp("127.0.0.1", 0));
  if (opened_.size() == kMostDashboards) opened_.pop_front();
  Opened& added = opened_.emplace_back(cluster.uid(), std::move(target), std::move(ray));
  co_return added.relay.emplace(*added.target, added.ray, std::move(listener)).EntryUrl();
}

}  // namespace heliostat
