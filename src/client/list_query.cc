#include "client/list_query.h"

#include <algorithm>

#include "api/job/run_state.h"

namespace heliostat {
namespace {

Duration RunningTime(const ListRow& row, Time now) {
  if (!row.started || row.state == "deleted") return -1ms;
  return row.ended.value_or(now) - *row.started;
}

std::weak_ordering CompareRows(ListQuery::Order order, const ListRow& a, const ListRow& b,
                               Time now) {
  switch (order) {
    case ListQuery::Order::kName: return a.name <=> b.name;
    case ListQuery::Order::kState: return a.state <=> b.state;
    case ListQuery::Order::kDuration: return RunningTime(a, now) <=> RunningTime(b, now);
    case ListQuery::Order::kCreated: break;
  }
  return std::tie(a.created, a.name) <=> std::tie(b.created, b.name);
}

}  // namespace

ListRow::ListRow(Object summarized)
    : summary(std::move(summarized)),
      state(Lower(summary["state"].Text())),
      text(Lower(Format("{}\n{}\n{}", summary.name(), summary["command"].Text(),
                        summary["message"].Text()))),
      name(OrderByName(summary)),
      created(summary.created()),
      started(summary["startedAt"].Timestamp()),
      ended(summary["endedAt"].Timestamp()) {}

Result<ListQuery> ListQuery::FromQuery(const RequestTarget& target) {
  ListQuery query{.labels = target.Parameter("labels"), .cluster = target.Parameter("cluster")};
  TRY_ASSIGN(query.selector, Selector::Parse(query.labels));
  TRY_ASSIGN(query.search, JobSearch::FromQuery(target));
  if (const std::string limit = target.Parameter("limit"); !limit.empty())
    query.limit = ParseInt(limit).value_or(0);
  if (query.limit < 1 || query.limit > kMostRows)
    return Fail(Code::kInvalid, "the limit must be from 1 to {}", kMostRows);
  if (const std::string sort = target.Parameter("sort"); !sort.empty()) {
    query.descending = sort.starts_with('-');
    const Strings names = Words("created name state duration");
    const auto found = std::ranges::find(names, sort.substr(query.descending ? 1 : 0));
    if (found == names.end())
      return Fail(Code::kInvalid, "a list is sorted by one of {}", Join(names, ", "));
    query.order = static_cast<Order>(found - names.begin());
  }
  return query;
}

bool ListQuery::MatchesInAnyState(const ListRow& row) const {
  return row.text.contains(search.text) && row.created <= search.until.value_or(Time::max()) &&
         selector.Matches(row.summary) &&
         (cluster.empty() || (!IsVerdict(row.state) && row.summary["cluster"].Text() == cluster));
}

bool ListQuery::needs_history() const {
  return cluster.empty() && (search.state.empty() || IsVerdict(search.state));
}

void ListQuery::SortAndCut(ListRows& rows, Time now) const {
  const auto goes_first = [&](const ListRow* a, const ListRow* b) {
    const std::weak_ordering relation = CompareRows(order, *a, *b, now);
    if (relation == 0) return CompareRows(Order::kCreated, *a, *b, now) > 0;
    return descending ? relation > 0 : relation < 0;
  };
  const auto end = rows.begin() + std::min(limit, std::ssize(rows));
  std::ranges::partial_sort(rows, end, goes_first);
  rows.erase(end, rows.end());
}

}  // namespace heliostat
