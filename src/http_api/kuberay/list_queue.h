#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/async/semaphore.h"
#include "base/text.h"
#include "net/http/http.h"

namespace heliostat {

// Runs a few lists at a time, since each takes much memory. Requests that are alike, credentials
// included, share one answer while they wait. That answer is always read after they have arrived,
// so a caller sees its own writes.
class ListQueue {
 public:
  explicit ListQueue(EventLoop& loop) : loop_(loop), running_(loop, kListsAtOnce) {}

  // Returns the answer to `request`, for which it runs `list` unless it can share another's.
  Async<HttpResponse> Run(const HttpRequest& request, Async<HttpResponse> list);

 private:
  static constexpr size_t kListsAtOnce = 4;

  // The requests that are alike, which take turns.
  struct Group {
    explicit Group(EventLoop& loop) : turns(loop, 1) {}

    Semaphore turns;
    int64_t arrivals = 0;
    int64_t answered = 0;  // So many had arrived when `answer` began to be read.
    Result<HttpResponse> answer;
  };

  Async<HttpResponse> Answer(Group& group, int64_t arrival, Async<HttpResponse> list);

  EventLoop& loop_;
  Semaphore running_;
  std::map<Strings, std::shared_ptr<Group>> groups_;
};

}  // namespace heliostat
