#include "http_api/kuberay/list_queue.h"

namespace heliostat {

Async<HttpResponse> ListQueue::Run(const HttpRequest& request, Async<HttpResponse> list) {
  const Strings key = {request.target, request.headers.Get("Authorization"),
                       request.headers.Get("Accept")};
  std::shared_ptr<Group>& slot = groups_[key];
  if (!slot) slot = std::make_shared<Group>(loop_);
  const std::shared_ptr<Group> group = slot;
  const Cleanup leave([&] {
    // Only the map and this request hold the group, so nobody else is waiting.
    if (group.use_count() == 2) groups_.erase(key);
  });
  co_return co_await group->turns.Run(Answer(*group, ++group->arrivals, std::move(list)));
}

Async<HttpResponse> ListQueue::Answer(Group& group, int64_t arrival, Async<HttpResponse> list) {
  if (arrival > group.answered) {
    const int64_t arrivals = group.arrivals;
    group.answer = co_await running_.Run(std::move(list));
    group.answered = arrivals;
  }
  co_return group.answer;
}

}  // namespace heliostat
