#include "client/past_jobs.h"

#include <algorithm>

#include "client/history_client.h"
#include "client/summary.h"

namespace heliostat {
namespace {

constexpr size_t kMostAnswers = 8;
// A job that history has pruned stays in a list for at most this long.
constexpr Duration kAnswerLifetime = 5min;
constexpr Duration kFailureLifetime = 10s;

}  // namespace

std::shared_ptr<const PastJobs::Answer> PastJobs::Ask(const ListQuery& query) {
  const Time now = target_.loop().Now();
  std::erase_if(answers_, [&](const auto& entry) { return entry.second.answer->expiry < now; });
  Cached& cached = answers_[{query.labels, query.search, query.limit}];
  cached.asked = now;
  if (!cached.answer) {
    cached = {std::make_shared<Answer>(), query, now};
    cached.answer->reader.Spawn(Read(query, *cached.answer));
  }
  const std::shared_ptr<const Answer> answer = cached.answer;
  if (answers_.size() > kMostAnswers) {
    answers_.erase(std::ranges::min_element(answers_, {},
                                            [](const auto& entry) { return entry.second.asked; }));
  }
  return answer;
}

void PastJobs::NoteDeletion(const Object& summary) {
  const ListRow row(summary);
  for (auto& [key, cached] : answers_) {
    Answer& answer = *cached.answer;
    answer.rows.erase(summary.uid());
    if (!cached.query.MatchesInAnyState(row) || !cached.query.MatchesState(row)) continue;
    // After this many deletions, it is cheaper to read history again.
    if (std::ssize(answer.rows) >= 2 * cached.query.limit) {
      answer.expiry = Time();
    } else {
      answer.rows.emplace(summary.uid(), row);
    }
  }
}

size_t PastJobs::size() const {
  size_t rows = 0;
  for (const auto& [key, cached] : answers_) rows += cached.answer->rows.size();
  return rows;
}

Task<> PastJobs::Read(ListQuery query, Answer& answer) {
  HistoryClient history(target_);
  const Result<HistoryClient::Page> page =
      co_await history.Jobs({Kind::kRayJob, target_.ns(), query.labels}, query.limit, query.search);
  if (page) {
    for (const Object& job : page->jobs)
      answer.rows.emplace(job.uid(), SummaryOf(Kind::kRayJob, job));
    answer.has_older = !page->next.empty();
  }
  answer.outcome = page ? Result<>() : Failure(page.error());
  answer.expiry =
      std::min(answer.expiry, target_.loop().Now() + (page ? kAnswerLifetime : kFailureLifetime));
  on_answer_.Notify();
}

}  // namespace heliostat
