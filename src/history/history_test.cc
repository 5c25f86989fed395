#include "history/history.h"

#include <gmock/gmock.h>

#include "base/async/virtual_loop.h"
#include "base/testing.h"

namespace heliostat {
namespace {

class HistoryTest : public testing::Test {
 protected:
  void Open(bool bounds_running = false) {
    history_.reset();
    history_.emplace(loop_, folder_.path(), bounds_running);
  }

  // The job is named after its uid's first letter.
  void Record(const std::string& uid, int64_t number, bool has_ended, size_t log_bytes = 0,
              const std::string& ns = "ns") {
    ASSERT_TRUE(history_->ExtendLog({ns, uid, number}, 0, std::string(log_bytes, 'x')));
    Json job = NewObject(Kind::kRayJob, {ns, uid.substr(0, 1)});
    At(job, {"metadata", "uid"}) = uid;
    history_->Save({.job = Object(job),
                    .number = number,
                    .end = has_ended ? std::optional(loop_.Now()) : std::nullopt});
    loop_.Run(loop_.Sleep(1s));
  }

  std::string Jobs(const std::string& ns = "ns") {
    Strings uids;
    EXPECT_TRUE(
        history_->records().value()->VisitJobs(ns, INT64_MAX, "", [&](int64_t, const Object& job) {
          uids.push_back(job.uid());
          return true;
        }));
    return Join(uids, " ");
  }

  void SetUp() override { Open(); }

  VirtualLoop loop_;
  ScratchFolder folder_;
  std::optional<History> history_;
};

TEST_F(HistoryTest, ANameMeansTheLastJobThatHadIt) {
  Record("a1", 1, true);
  Record("a2", 1, true);
  Record("a2", 2, false);
  Record("a3", 1, true, 0, "other");
  Open();
  RecordFile& records = *history_->records().value();
  EXPECT_EQ(Jobs(), "a2 a1");
  EXPECT_EQ(Jobs(""), "a3 a2 a1");
  EXPECT_EQ(records.AttemptsOf({"ns", "a"}, "")->size(), 2);
  EXPECT_EQ(records.AttemptsOf({"ns", "a"}, "a1")->size(), 1);
  EXPECT_EQ(records.AttemptsOf({"ns", "a"}, "a3")->size(), 0);
}

TEST_F(HistoryTest, TheOldestEndedAttemptsMakeRoom) {
  history_->Retain({.bytes = 25'000});
  Record("running", 1, false, 10'000);
  Record("old", 1, true, 10'000);
  Record("new", 1, true, 10'000);
  history_->Prune(1min);
  EXPECT_EQ(Jobs(), "new old running");
  history_->Prune(0s);
  EXPECT_EQ(Jobs(), "new running");
  EXPECT_EQ(history_->files().All().size(), 2);

  loop_.Run(loop_.Sleep(Retention().age));
  history_->Prune(0s);
  EXPECT_EQ(Jobs(), "running");
}

TEST_F(HistoryTest, AnAttemptWhoseJobVanishedAges) {
  Record("gone", 1, false);
  history_->CloseOrphans([](const Key&, const std::string&) { return false; });
  loop_.Run(loop_.Sleep(Retention().age + 1s));
  history_->Prune(0s);
  EXPECT_EQ(Jobs(), "");
}

TEST_F(HistoryTest, ARunawayLogIsCutWithNoHole) {
  Open(/*bounds_running=*/true);
  history_->Retain({.bytes = 5000});
  Record("old", 1, true, 3000);
  Record("loud", 1, false);
  const AttemptId loud{"ns", "loud", 1};
  EXPECT_TRUE(history_->ExtendLog(loud, 0, std::string(4000, 'x')));
  EXPECT_TRUE(OutcomeOf(history_->ExtendLog(loud, 4000, std::string(4000, 'x')))
                  .contains("have reached history's size limit"));
  EXPECT_EQ(history_->files().Size(loud), 4000);
  EXPECT_EQ(Jobs(), "loud");
}

TEST_F(HistoryTest, ALogTakesEachByteOnceAndHasNoGap) {
  const AttemptId id{"ns", "a", 1};
  EXPECT_TRUE(history_->ExtendLog(id, 0, "abc"));
  EXPECT_TRUE(history_->ExtendLog(id, 1, "bcde"));
  EXPECT_TRUE(history_->ExtendLog(id, 0, "a"));
  EXPECT_FALSE(history_->ExtendLog(id, 6, "g"));
  EXPECT_EQ(history_->files().Read(id, 0, 100), "abcde");
}

TEST_F(HistoryTest, LogsThatLostTheirRecordsStayUntilTheyAge) {
  Record("a", 1, true, 10);
  history_.reset();
  ASSERT_TRUE(RemoveTree(folder_ / "history.db"));
  Open();
  history_->Prune(0s);
  EXPECT_EQ(history_->files().Size({"ns", "a", 1}), 10);
  loop_.Run(loop_.Sleep(Retention().age + 1s));
  history_->Prune(0s);
  EXPECT_EQ(history_->files().All().size(), 0);
}

TEST_F(HistoryTest, ANameCannotLeaveTheFolder) {
  Record("a", 1, true, 10);
  Record("b", 1, true, 10, "other");
  EXPECT_EQ(history_->files().Read({"other", "../ns/a", 1}, 0, 10), "");
  EXPECT_EQ(history_->files().Read({"ns", "a", 1}, 8, 10), "xx");
}

TEST_F(HistoryTest, ARunKeepsItsNumberWhenEarlierOnesArePruned) {
  history_->Retain({.age = 1h});
  Record("a-old", 1, true);
  loop_.Run(loop_.Sleep(2h));
  Record("a-retried", 1, true);
  Record("a-retried", 2, true);
  history_->Prune(0s);
  Record("a-new", 1, false);

  RecordFile& records = *history_->records().value();
  EXPECT_TRUE(records.AttemptsOf({"ns", "a"}, "1").value().empty());
  EXPECT_EQ(records.AttemptsOf({"ns", "a"}, "2").value().size(), 2U);
  EXPECT_EQ(records.RunNumberOf("ns", "a-new").value(), 3);
  EXPECT_EQ(records.RunNumberOf("elsewhere", "a-new").value(), std::nullopt);
}

TEST_F(HistoryTest, TheRunsInVersion1AreNumberedInTheirOrder) {
  history_.reset();
  ASSERT_TRUE(RemoveTree(folder_.path() / "history.db"));
  {
    constexpr std::array<std::string_view, 1> kVersion1 = {R"(CREATE TABLE attempts (
        id INTEGER PRIMARY KEY, namespace TEXT NOT NULL, name TEXT NOT NULL, uid TEXT NOT NULL,
        attempt INTEGER NOT NULL, is_last INTEGER NOT NULL, ended_ms INTEGER,
        bytes INTEGER NOT NULL, record TEXT NOT NULL, UNIQUE (uid, attempt));
      INSERT INTO attempts VALUES
        (1, 'ns', 'a', 'z-first', 1, 0, 1, 0, '{"version":1,"attempt":1}'),
        (2, 'ns', '', 'only-a-log', 1, 0, 1, 0, ''),
        (3, 'other', 'a', 'elsewhere', 1, 1, 1, 0, '{"version":1,"attempt":1}'),
        (4, 'ns', 'a', 'z-first', 2, 1, 1, 0, '{"version":1,"attempt":2}'),
        (5, 'ns', 'a', 'b-second', 1, 1, 1, 0, '{"version":1,"attempt":1}'))"};
    ASSERT_TRUE(Database::Open(folder_.path() / "history.db", kVersion1));
  }
  Open();
  Record("a-third", 1, true);

  RecordFile& records = *history_->records().value();
  EXPECT_EQ(records.AttemptsOf({"ns", "a"}, "1").value().size(), 2U);
  EXPECT_EQ(records.RunNumberOf("", "b-second").value(), 2);
  EXPECT_EQ(records.RunNumberOf("", "a-third").value(), 3);
  EXPECT_EQ(records.RunNumberOf("", "elsewhere").value(), 1);
}

}  // namespace

}  // namespace heliostat
