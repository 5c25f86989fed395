#include "base/version.h"
#include "client/quick_job.h"
#include "http_api/web/call.h"
#include "store/rest.h"

namespace heliostat::page_routes {

Async<Json> DescribeSession(PageCall& call) {
  constexpr int64_t kMostNamespaces = 500;
  const WebPage::Options& options = call.page.options;
  Strings namespaces;
  // This also shows whether Kubernetes knows the caller. Few callers may list namespaces.
  const auto listed = co_await call.target.store().ListPage(
      {.kind = Kind::kNamespace}, kMostNamespaces, "",
      [&](const Object& each) { namespaces.push_back(each.name()); });
  if (!listed && IsUnknownToken(listed.error())) CO_TRY(listed);
  co_return JsonObject{{"version", kVersion},
                       {"target", options.target_name},
                       {"auth", options.auth},
                       {"isLocal", call.target.is_local()},
                       {"isPersonal", options.is_personal},
                       {"namespace", call.caller->ns()},
                       {"namespaces", ToJson(namespaces)},
                       {"defaultImage", QuickCluster::DefaultImage()}};
}

Async<Json> List(PageCall& call) {
  CO_TRY_ASSIGN(ListQuery query, ListQuery::FromQuery(call));
  const std::shared_ptr<WatchedList> list =
      call.page.lists.For(call.caller, call.kind(), call.target.ns());
  CO_TRY_ASSIGN(const WatchedList::Page page, co_await list->Query(std::move(query)));
  if (!page.missing_history.empty())
    call.target.listener().Notice("deleted jobs are left out: {}", page.missing_history);
  JsonArray items;
  for (const Object& summary : page.summaries) items.push_back(summary.json());
  JsonObject states;
  for (const auto& [state, count] : page.states) states[state] = count;
  co_return JsonObject{{"items", std::move(items)},
                       {"states", std::move(states)},
                       {"hasMore", page.has_more},
                       {"isComplete", page.is_complete}};
}

}  // namespace heliostat::page_routes
