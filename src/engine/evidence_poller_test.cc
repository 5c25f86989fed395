#include "engine/evidence_poller.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

class Inquiring : public testing::Test, public Backend {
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
  void Pass(Duration time) { loop_.Run(loop_.Sleep(time)); }

  VirtualLoop loop_;
  Result<std::string> log_ = "words";
  int lookups_ = 0;
  int wakes_ = 0;
  Pace pace_;
  Inquirer inquirer_{loop_, *this, pace_, [this](const Key& /*job*/) { ++wakes_; }};
};

TEST_F(Inquiring, AThousandJobsShareOneListOfEvents) {
  for (int i = 0; i < 1000; ++i) inquirer_.Ask(Nth(i), {{Topic::kEvents, {.space = "ns"}}});
  Pass(10s);
  EXPECT_LE(lookups_, 5);
  EXPECT_EQ(wakes_, 1000);
}

TEST_F(Inquiring, ALongQueueSlowsTheLookups) {
  pace_.backlog = 250s;
  inquirer_.Ask(Nth(0), {{Topic::kEvents, {.space = "ns"}}});
  Pass(45s);
  EXPECT_EQ(lookups_, 2);
}

TEST_F(Inquiring, AThousandQuestionsAreAskedAtABoundedRateAndNotOnceDropped) {
  for (int i = 0; i < 1000; ++i) inquirer_.Ask(Nth(i), {{Topic::kLog, Nth(i)}});
  Pass(10s);
  EXPECT_LE(lookups_, 200);
  ASSERT_NE(inquirer_.Find({Topic::kLog, Nth(0)}), nullptr);
  for (int i = 0; i < 1000; ++i) inquirer_.Ask(Nth(i), {});
  lookups_ = 0;
  Pass(10min);
  EXPECT_EQ(lookups_, 0);
  EXPECT_EQ(inquirer_.Find({Topic::kLog, Nth(0)}), nullptr);
}

TEST_F(Inquiring, AnAnswerOutlastsAHiccupButNotAnOutage) {
  const Question question{Topic::kLog, Nth(0)};
  inquirer_.Ask(Nth(0), {question});
  Pass(1s);
  log_ = Fail(Code::kUnavailable, "down");
  Pass(5s);
  EXPECT_EQ(*inquirer_.Find(question), "words");
  Pass(1min);
  EXPECT_TRUE(inquirer_.Find(question)->is_null());
}

}  // namespace
}  // namespace heliostat
