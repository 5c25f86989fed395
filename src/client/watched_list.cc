#include "client/watched_list.h"

#include <list>

#include "client/history_client.h"
#include "client/live_diagnosis.h"
#include "client/summary.h"

namespace heliostat {
namespace {

constexpr Duration kLongestListWait = 200ms;
constexpr Duration kRunNumberPatience = 500ms;
constexpr Duration kClusterCauseLifetime = 10s;

Object WithField(const Object& summary, std::string_view name, std::string_view value) {
  Json changed = summary.json();
  At(changed, {name}) = value;
  return Object(std::move(changed));
}

bool LacksPods(const Object& cluster) {
  const std::string state = cluster["state"].Text();
  return state == "starting" ||
         (state == "ready" && cluster["readyWorkers"].Int() < cluster["desiredWorkers"].Int());
}

}  // namespace

WatchedList::WatchedList(TargetPtr target, Kind kind)
    : target_(std::move(target)),
      kind_(kind),
      progress_(target_->loop()),
      past_(*target_, progress_),
      informer_(target_->loop(), target_->store(), {kind, target_->ns()},
                {.on_change = std::bind_front(&WatchedList::Update, this),
                 .on_sync =
                     [this](const Result<>& outcome) {
                       if (!outcome) failure_ = outcome.error();
                       progress_.Notify();
                     },
                 .trim = std::bind_front(SummaryOf, kind)}),
      diagnoses_(target_->loop(), 2) {}

void WatchedList::Update(const Object& before, const Object& after) {
  if (before && before.uid() != after.uid()) {
    rows_.erase(before.uid());
    causes_.erase(before.uid());
    past_.NoteDeletion(before);
  }
  if (after) rows_.insert_or_assign(after.uid(), ListRow(after));
}

Async<WatchedList::Page> WatchedList::Query(ListQuery query) {
  EventLoop& loop = target_->loop();
  const std::shared_ptr<const PastJobs::Answer> past =
      kind_ == Kind::kRayJob && query.needs_history() ? past_.Ask(query) : nullptr;
  const auto is_complete = [&] { return informer_.synced() && (!past || past->outcome); };
  const Duration deadline = loop.Uptime() + kLongestListWait;
  while (!is_complete() && (informer_.synced() || !failure_) && loop.Uptime() < deadline)
    co_await progress_.Wait(deadline - loop.Uptime());
  if (failure_ && !informer_.synced()) {
    has_returned_failure_ = true;
    co_return Failure(*failure_);
  }

  const bool has_past = past && past->outcome && *past->outcome;
  Page page = Select(query, has_past ? past.get() : nullptr);
  page.is_complete = is_complete();
  if (past && past->outcome && !has_past) page.missing_history = past->outcome->error().message;
  if (kind_ == Kind::kRayCluster) AddClusterCauses(page.summaries);
  if (kind_ == Kind::kRayJob && page.missing_history.empty())
    co_await AddRunNumbers(page.summaries);
  co_return page;
}

WatchedList::Page WatchedList::Select(const ListQuery& query, const PastJobs::Answer* past) const {
  Page page;
  ListRows chosen;
  for (const auto& [uid, row] : rows_) {
    if (!query.MatchesInAnyState(row)) continue;
    ++page.states[row.state];
    if (query.MatchesState(row)) chosen.push_back(&row);
  }
  std::list<ListRow> recorded;
  if (past != nullptr) {
    for (const auto& [uid, row] : past->rows) {
      if (rows_.contains(uid) || !query.MatchesInAnyState(row) || !query.MatchesState(row))
        continue;
      // Until all objects have been listed, a job that is missing from them may still exist.
      chosen.push_back(informer_.synced() ? &recorded.emplace_back(SummaryOfDeleted(row.summary))
                                          : &row);
    }
  }
  page.has_more = std::ssize(chosen) > query.limit || (past != nullptr && past->has_older);
  query.SortAndCut(chosen, target_->loop().Now());
  for (const ListRow* row : chosen) page.summaries.push_back(row->summary);
  return page;
}

Task<> WatchedList::AddRunNumbers(Objects& summaries) {
  Strings uids;
  for (const Object& job : summaries) {
    if (!job["run"].exists()) uids.push_back(job.uid());
  }
  HistoryClient history(*target_);
  const StringMap numbers = (co_await WithTimeout(target_->loop(), kRunNumberPatience,
                                                  history.RunNumbers(target_->ns(), uids)))
                                .value_or(StringMap());
  for (Object& job : summaries) {
    if (!numbers.contains(job.uid())) continue;
    job = WithField(job, "run", Lookup(numbers, job.uid()));
    // The number is kept until the job next changes, so a quiet list asks history nothing.
    const auto row = rows_.find(job.uid());
    if (row != rows_.end() && row->second.summary.version() == job.version())
      row->second.summary = job;
  }
}

void WatchedList::AddClusterCauses(Objects& summaries) {
  const Time now = target_->loop().Now();
  for (Object& cluster : summaries) {
    if (!LacksPods(cluster) || !cluster["message"].Text().empty()) continue;
    ClusterCause& cause = causes_[cluster.uid()];
    if (now - cause.asked > kClusterCauseLifetime) {
      cause.asked = Time::max();
      tasks_.Spawn(diagnoses_.Run(Diagnose(cluster.key(), cluster.uid())));
    }
    cluster = WithField(cluster, "message", cause.headline);
  }
}

Task<> WatchedList::Diagnose(Key cluster, std::string uid) {
  const Result<Object> whole = co_await target_->store().Get(Kind::kRayCluster, cluster);
  const std::optional<Diagnosis> found =
      whole ? (co_await DiagnoseCluster(*target_, *whole)).value_or(std::nullopt) : std::nullopt;
  if (causes_.contains(uid)) causes_[uid] = {target_->loop().Now(), found ? found->Headline() : ""};
}

}  // namespace heliostat
