#include "engine/evidence_poller.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

class EvidencePollerTest : public testing::Test, public Backend {
 protected:
  ObjectStore& store() override { std::abort(); }
  std::unique_ptr<Http> Reach(const Endpoint& /*endpoint*/) override { return nullptr; }
  Async<std::string> ReadLogTail(Key /*pod*/, std::string /*container*/, bool /*old*/) override {
    ++lookups_;
    co_return log_;
  }
  Async<> ListEvents(Key /*about*/, std::function<void(JsonView)> /*on_event*/) override {
    ++lookups_;
    co_return {};
  }

  static Key Nth(int number) { return {"ns", std::to_string(number)}; }
  void Advance(Duration time) { loop_.Run(loop_.Sleep(time)); }

  VirtualLoop loop_;
  Result<std::string> log_ = "words";
  int lookups_ = 0;
  int wakes_ = 0;
  PollRate poll_rate_;
  EvidencePoller poller_{loop_, *this, poll_rate_, [this](const ObjectId& /*job*/) { ++wakes_; }};
};

TEST_F(EvidencePollerTest, AThousandJobsShareOneListOfEvents) {
  for (int i = 0; i < 1000; ++i) poller_.Ask({{}, Nth(i)}, {{Topic::kEvents, {.ns = "ns"}}});
  Advance(10s);
  EXPECT_LE(lookups_, 5);
  EXPECT_EQ(wakes_, 1000);
}

TEST_F(EvidencePollerTest, ALongQueueSlowsTheLookups) {
  poll_rate_.backlog = 250s;
  poller_.Ask({{}, Nth(0)}, {{Topic::kEvents, {.ns = "ns"}}});
  Advance(45s);
  EXPECT_EQ(lookups_, 2);
}

TEST_F(EvidencePollerTest, AThousandQuestionsAreAskedAtABoundedRateAndNotOnceDropped) {
  for (int i = 0; i < 1000; ++i) poller_.Ask({{}, Nth(i)}, {{Topic::kLog, Nth(i)}});
  Advance(10s);
  EXPECT_LE(lookups_, 200);
  ASSERT_NE(poller_.Find({Topic::kLog, Nth(0)}), nullptr);
  for (int i = 0; i < 1000; ++i) poller_.Ask({{}, Nth(i)}, {});
  lookups_ = 0;
  Advance(10min);
  EXPECT_EQ(lookups_, 0);
  EXPECT_EQ(poller_.Find({Topic::kLog, Nth(0)}), nullptr);
}

TEST_F(EvidencePollerTest, AnAnswerOutlastsAHiccupButNotAnOutage) {
  const Question question{Topic::kLog, Nth(0)};
  poller_.Ask({{}, Nth(0)}, {question});
  Advance(1s);
  log_ = Fail(Code::kUnavailable, "down");
  Advance(5s);
  EXPECT_EQ(*poller_.Find(question), "words");
  Advance(1min);
  EXPECT_TRUE(poller_.Find(question)->is_null());
}

}  // namespace
}  // namespace heliostat
