#include "client/list_query.h"

#include <gmock/gmock.h>

#include "base/testing.h"
#include "client/summary.h"

namespace heliostat {
namespace {

class ListQueryTest : public testing::Test {
 protected:
  void Add(const std::string& name, std::string_view created, std::string_view status) {
    rows_.emplace_back(SummaryOf(
        Kind::kRayJob,
        Object(FromYaml(Format(
            R"({{metadata: {{name: {}, creationTimestamp: "2027-01-0{}T00:00:00Z"}}, status: {}}})",
            name, created, status)))));
  }

  void SetUp() override {
    Add("tune-10", "2", R"({jobDeploymentStatus: Running, jobStatus: RUNNING, rayClusterName: dev,
                            rayJobInfo: {startTime: "2027-01-02T00:00:00Z"}})");
    Add("tune-9", "2", "{jobDeploymentStatus: Initializing, message: Waiting for a GPU}");
    Add("old", "1", R"({jobDeploymentStatus: Failed, rayClusterName: dev,
        rayJobInfo: {startTime: "2027-01-01T00:00:00Z", endTime: "2027-01-01T01:00:00Z"},
        message: "Job failed with exit code 1, last available logs:\nstep 1\n\e[31mKeyError\e[0m\nRunning entrypoint for job x: y\n"})");
  }

  std::string Names(std::string_view parameters) const {
    const ListQuery query =
        ListQuery::FromQuery(RequestTarget::Parse(Format("/?{}", parameters)).value()).value();
    ListRows chosen;
    for (const ListRow& row : rows_) {
      if (query.MatchesInAnyState(row) && query.MatchesState(row)) chosen.push_back(&row);
    }
    query.SortAndCut(chosen, ParseTime("2027-01-03T00:00:00Z").value());
    Strings names;
    for (const ListRow* row : chosen) names.push_back(row->summary.name());
    return Join(names, " ");
  }

  std::vector<ListRow> rows_;
};

TEST_F(ListQueryTest, ChoosesAndOrdersRows) {
  for (const auto& [parameters, names] : StringMap{{"", "tune-10 tune-9 old"},
                                                   {"limit=1", "tune-10"},
                                                   {"sort=name", "old tune-9 tune-10"},
                                                   {"sort=-duration", "tune-10 old tune-9"},
                                                   {"sort=state", "old tune-9 tune-10"},
                                                   {"state=queued", "tune-9"},
                                                   {"search=%20gpu", "tune-9"},
                                                   {"search=KEYERROR", "old"},
                                                   {"until=2027-01-01T00:00:00Z", "old"},
                                                   {"cluster=dev", "tune-10"}}) {
    EXPECT_EQ(Names(parameters), names) << parameters;
  }
}

TEST_F(ListQueryTest, AFailedJobsRowEndsWithTheDriversLastLine) {
  EXPECT_EQ(rows_.back().summary["message"].Text(),
            "Job failed with exit code 1. Its last line was: KeyError");
}

TEST_F(ListQueryTest, OnlyAVerdictOutlastsAJob) {
  EXPECT_EQ(SummaryOfDeleted(rows_.front().summary)["state"].Text(), "deleted");
  EXPECT_EQ(SummaryOfDeleted(rows_.back().summary)["state"].Text(), "failed");
}

}  // namespace
}  // namespace heliostat
