#include "base/async/event_loop.h"

#include <gmock/gmock.h>

#include "base/async/signal.h"
#include "base/async/virtual_loop.h"
#include "base/cleanup.h"
#include "base/testing.h"

namespace heliostat {
namespace {

class Tasks : public ::testing::Test {
 protected:
  void Note(std::string_view what) {
    notes_.push_back(Format("{}@{}", what, (loop_.Now() - VirtualLoop::kStart).count()));
  }
  Timer NoteAfter(Duration delay, const char* what) {
    return loop_.After(delay, [this, what] { Note(what); });
  }
  // Runs the loop for `duration`, and returns the notes so far, each with its time in milliseconds.
  std::string StoryAfter(Duration duration) {
    loop_.Run(loop_.Sleep(duration));
    return Join(notes_, " ");
  }

  // Sleeps, and notes `name` if the sleep ends or "~name" if it is cancelled.
  Task<> Nap(std::string name, Duration duration) {
    std::string ending = "~" + name;
    const Cleanup note([&] { Note(ending); });
    co_await loop_.Sleep(duration);
    ending = name;
  }
  Task<> Await(Signal& signal, std::optional<Duration> limit = std::nullopt) {
    Note(co_await signal.Wait(limit) ? "notified" : "gave-up");
  }
  Async<int> Answer(Duration delay, Result<int> result) {
    co_await Nap("answer", delay);
    co_return result;
  }

  VirtualLoop loop_;
  Strings notes_;
  TaskGroup group_;
};

TEST_F(Tasks, TimersRunByTimeAndThenInTheOrderAsked) {
  const Timer timers[] = {NoteAfter(2ms, "c"), NoteAfter(2ms, "d"), NoteAfter(0ms, "a"),
                          NoteAfter(-5ms, "b")};
  EXPECT_EQ(notes_, Strings());
  EXPECT_EQ(StoryAfter(1s), "a@0 b@0 c@2 d@2");
}

TEST_F(Tasks, ATimerIsCancelledWhenDroppedEvenIfAlreadyDue) {
  std::ignore = NoteAfter(1ms, "dropped");
  Timer second;
  const Timer first = loop_.After(1ms, [&] { second = NoteAfter(1ms, "replacement"); });
  second = NoteAfter(1ms, "replaced");
  EXPECT_EQ(StoryAfter(1s), "replacement@2");
}

TEST_F(Tasks, ATimerThatKeepsRearmingStarvesNobody) {
  Timer timer;
  std::function<void()> again = [&] {
    Note("turn");
    timer = loop_.After(0ms, again);
  };
  timer = loop_.After(0ms, again);
  EXPECT_EQ(StoryAfter(0ms), "turn@0");
}

TEST_F(Tasks, ATaskThatIsNeverAwaitedNeverStarts) {
  std::ignore = Nap("a", 0ms);
  EXPECT_EQ(StoryAfter(1s), "");
}

TEST_F(Tasks, AGroupRunsTasksSideBySideAndCancelsTheNewestFirst) {
  group_.Spawn(Nap("a", 1h));
  group_.Spawn(Nap("b", 3ms));
  group_.Spawn(Nap("c", 1h));
  EXPECT_EQ(StoryAfter(5ms), "b@3");
  EXPECT_EQ(group_.size(), 2U);
  group_.Cancel();
  EXPECT_EQ(StoryAfter(2h), "b@3 ~c@5 ~a@5");
}

TEST_F(Tasks, ASignalWakesThoseWaitingOnALaterTurn) {
  Signal signal(loop_);
  group_.Spawn(Await(signal));
  group_.Spawn(Await(signal, 5ms));
  signal.Notify();
  group_.Spawn(Await(signal, 7ms));
  EXPECT_EQ(notes_, Strings());
  EXPECT_EQ(StoryAfter(1s), "notified@0 notified@0 gave-up@7");
}

TEST_F(Tasks, ACancelledWaiterIsNeverResumed) {
  Signal signal(loop_);
  group_.Spawn(Await(signal));
  signal.Notify();
  group_.Spawn(Await(signal, 1ms));
  group_.Cancel();
  signal.Notify();
  EXPECT_EQ(StoryAfter(1s), "");
}

TEST_F(Tasks, AWaiterMayOutliveItsSignal) {
  {
    Signal signal(loop_);
    group_.Spawn(Await(signal, 5ms));
  }
  EXPECT_EQ(StoryAfter(1s), "gave-up@5");
}

TEST_F(Tasks, ARaceCancelsTheLoserAndCancellingItCancelsBoth) {
  loop_.Run(Race(loop_, Nap("a", 9ms), Nap("b", 2ms)));
  loop_.Run(Race(loop_, Race(loop_, Nap("c", 1h), Nap("d", 1h)), loop_.Sleep(1ms)));
  EXPECT_EQ(StoryAfter(2h), "b@2 ~a@2 ~d@3 ~c@3");
}

TEST_F(Tasks, ARaceThatIsWonAtOnceNeverStartsTheOther) {
  loop_.Run(Race(loop_, []() -> Task<> { co_return; }(), Nap("a", 1ms)));
  EXPECT_EQ(StoryAfter(1s), "");
}

TEST_F(Tasks, ATimeoutPassesResultsOnAndCancelsWhatIsLate) {
  const auto within_3s = [&](Duration delay, const Result<int>& result) {
    return loop_.Run(WithTimeout(loop_, 3s, Answer(delay, result)));
  };
  EXPECT_EQ(within_3s(1s, 42).value(), 42);
  EXPECT_EQ(OutcomeOf(within_3s(1s, Fail(Code::kDenied, "no"))), "Denied: no");
  EXPECT_EQ(OutcomeOf(within_3s(1h, 42)), "Unavailable: no answer in 3s");
  EXPECT_EQ(StoryAfter(2h), "answer@1000 answer@2000 ~answer@5000");
}

}  // namespace
}  // namespace heliostat
