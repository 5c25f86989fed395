#include "history/job_search.h"

#include "api/job/run_state.h"
#include "ray/jobs_client.h"

namespace heliostat {

Result<JobSearch> JobSearch::FromQuery(const RequestTarget& target) {
  constexpr size_t kLongestText = 200;
  JobSearch search{Lower(Trim(target.Parameter("search"))), target.Parameter("state"),
                   ParseTime(target.Parameter("until"))};
  if (search.text.size() > kLongestText)
    return Fail(Code::kInvalid, "a search may have at most {} bytes", kLongestText);
  if (!search.until && !target.Parameter("until").empty())
    return Fail(Code::kInvalid, "`until` must be a time such as 2027-01-31T23:59:59Z");
  return search;
}

StringMap JobSearch::ToQuery() const {
  return {{"search", text}, {"state", state}, {"until", until ? FormatTime(*until) : ""}};
}

bool JobSearch::Matches(const Object& job) const {
  const std::string_view own_state = RunStateOf(job);
  if ((until && job.created() > *until) || (!state.empty() && own_state != state)) return false;
  const std::string cause =
      own_state == "failed" ? SummarizeFailure(job["status"]["message"].Text()) : "";
  return Lower(Format("{}\n{}\n{}", job.name(), job["spec"]["entrypoint"].Text(), cause))
      .contains(text);
}

}  // namespace heliostat
