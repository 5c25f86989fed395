#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "client/watched_list.h"

namespace heliostat {

// Keeps a watch for each list that an open page shows. Callers with different credentials never
// share one.
class WatchedLists {
 public:
  explicit WatchedLists(EventLoop& loop);

  // An empty `ns` stands for all namespaces.
  std::shared_ptr<WatchedList> For(const std::shared_ptr<Target>& caller, Kind kind,
                                   const std::string& ns);

 private:
  struct Entry {
    std::shared_ptr<WatchedList> list;
    Time used;
  };

  // Drops the lists that have failed or that nobody reads, and then the least recently read ones
  // until the rest fit in memory.
  void DropUnneeded();
  Task<> DropRegularly();

  EventLoop& loop_;
  std::map<std::tuple<std::shared_ptr<Target>, Kind, std::string>, Entry> entries_;
  TaskGroup timer_;
};

}  // namespace heliostat
