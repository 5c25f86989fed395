#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/async/signal.h"
#include "client/list_query.h"

namespace heliostat {

// Caches history's answers to the queries of a list, since a search may have to read all of it. An
// answer stays right for as long as the jobs that have been deleted since are added to it.
class PastJobs {
 public:
  struct Answer {
    Time expiry = Time::max();
    std::optional<Result<>> outcome;      // Is unset while history is being read.
    std::map<std::string, ListRow> rows;  // By uid. Some of these jobs may still exist.
    bool has_older = false;
    TaskGroup reader;
  };

  // `on_answer` is notified as each answer arrives. Both arguments must outlive this.
  PastJobs(Target& target, Signal& on_answer) : target_(target), on_answer_(on_answer) {}

  // Starts to read history, unless a recent answer is there.
  std::shared_ptr<const Answer> Ask(const ListQuery& query);
  void NoteDeletion(const Object& summary);

  size_t size() const;

 private:
  struct Cached {
    std::shared_ptr<Answer> answer;
    ListQuery query;
    Time asked;
  };

  Task<> Read(ListQuery query, Answer& answer);

  Target& target_;
  Signal& on_answer_;
  std::map<std::tuple<std::string, JobSearch, int64_t>, Cached> answers_;
};

}  // namespace heliostat
