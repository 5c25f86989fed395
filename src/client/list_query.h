#pragma once

#include <string>
#include <vector>

#include "api/core/selector.h"
#include "client/objects.h"
#include "history/job_search.h"

namespace heliostat {

// A summary, with the fields by which lists are filtered and sorted.
struct ListRow {
  explicit ListRow(Object summarized);

  Object summary;
  std::string state;
  std::string text;  // All that a search looks in, in lower case.
  NameOrder name;
  Time created;
  std::optional<Time> started;
  std::optional<Time> ended;
};

using ListRows = std::vector<const ListRow*>;

// Chooses some rows of a list, and their order.
struct ListQuery {
  static constexpr int64_t kMostRows = 1000;
  enum class Order : uint8_t { kCreated, kName, kState, kDuration };

  // Reads the query parameters `labels`, `cluster`, `sort`, `limit` and those of JobSearch. `sort`
  // is "created", "name", "state" or "duration", with "-" in front for the largest first.
  static Result<ListQuery> FromQuery(const RequestTarget& target);

  // Applies every filter but the state's.
  bool MatchesInAnyState(const ListRow& row) const;
  bool MatchesState(const ListRow& row) const {
    return search.state.empty() || row.state == search.state;
  }
  // Whether a job that no longer exists could match.
  bool needs_history() const;
  // Leaves the first `limit` of the rows, in order. Rows that tie come newest first.
  void SortAndCut(ListRows& rows, Time now) const;

  std::string labels;
  Selector selector;  // Is `labels`, parsed.
  JobSearch search;
  std::string cluster;  // Chooses the jobs that run on this cluster or wait for it.
  Order order = Order::kCreated;
  bool descending = true;
  int64_t limit = 100;
};

}  // namespace heliostat
