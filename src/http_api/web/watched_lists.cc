#include "http_api/web/watched_lists.h"

#include <algorithm>

namespace heliostat {
namespace {

constexpr Duration kUnreadListLifetime = 2min;
constexpr size_t kMostSummaries = 80'000;
// An empty list still holds a connection, so each counts as this many more summaries.
constexpr size_t kCostOfAWatch = 400;

}  // namespace

WatchedLists::WatchedLists(EventLoop& loop) : loop_(loop) { timer_.Spawn(DropRegularly()); }

std::shared_ptr<WatchedList> WatchedLists::For(const std::shared_ptr<Target>& caller, Kind kind,
                                               const std::string& ns) {
  Entry& entry = entries_[{caller, kind, ns}];
  if (!entry.list || entry.list->has_failed()) {
    entry.list = std::make_shared<WatchedList>(caller->In(ns, Listener::Silent()), kind);
  }
  entry.used = loop_.Now();
  const std::shared_ptr<WatchedList> list = entry.list;
  DropUnneeded();
  return list;
}

void WatchedLists::DropUnneeded() {
  std::erase_if(entries_, [this](const auto& entry) {
    return entry.second.list->has_failed() || loop_.Now() - entry.second.used > kUnreadListLifetime;
  });
  size_t total = 0;
  for (const auto& [key, entry] : entries_) total += entry.list->size() + kCostOfAWatch;
  while (total > kMostSummaries && entries_.size() > 1) {
    const auto oldest =
        std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second.used; });
    total -= oldest->second.list->size() + kCostOfAWatch;
    entries_.erase(oldest);
  }
}

Task<> WatchedLists::DropRegularly() {
  while (true) {
    co_await loop_.Sleep(10s);
    DropUnneeded();
  }
}

}  // namespace heliostat
