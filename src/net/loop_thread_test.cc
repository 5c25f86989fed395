#include "net/loop_thread.h"

#include <future>

#include <gtest/gtest.h>

#include "base/async/signal.h"
#include "base/cleanup.h"
#include "base/testing.h"

namespace heliostat {
namespace {

using OnStall = LoopThread::OnStall;

Task<> DoNothing(EventLoop& /*loop*/) { co_return; }

TEST(LoopThread, RunsWorkInOrderOnAnotherThread) {
  IoLoop home;
  LoopThread thread(home, "the disk", kTestTimeout);
  std::string order;
  std::thread::id ran_on;
  thread.Post([&](EventLoop&) -> Task<> {
    order += "a";
    co_return;
  });
  const auto second = [&](EventLoop& loop) -> Task<> {
    co_await loop.Sleep(1ms);
    order += "b";
    ran_on = std::this_thread::get_id();
  };
  EXPECT_TRUE(home.Run(thread.Run(second, OnStall::kFail)));
  EXPECT_EQ(order, "ab");
  EXPECT_NE(ran_on, std::this_thread::get_id());
}

TEST(LoopThread, CancellingARunCancelsItsWork) {
  IoLoop home;
  LoopThread thread(home, "the disk", kTestTimeout);
  bool was_cancelled = false;
  const auto wait_for_ever = [&](EventLoop& loop) -> Task<> {
    const Cleanup note([&] { was_cancelled = true; });
    co_await Signal(loop).Wait();
  };
  EXPECT_FALSE(home.Run(WithTimeout(home, 1ms, thread.Run(wait_for_ever, OnStall::kFail))));
  EXPECT_TRUE(home.Run(thread.Run(DoNothing, OnStall::kFail)));
  EXPECT_TRUE(was_cancelled);
}

TEST(LoopThread, AThreadThatBlocksFailsItsCallersUntilItMovesAgain) {
  IoLoop home;
  std::promise<void> release;
  LoopThread thread(home, "the disk", 1s);
  const auto block = [released = release.get_future().share()](EventLoop&) -> Task<> {
    released.wait();
    co_return;
  };
  EXPECT_EQ(OutcomeOf(home.Run(thread.Run(block, OnStall::kFail))),
            "Unavailable: the disk has not answered for over 1s");
  EXPECT_FALSE(thread.CheckHealth());

  release.set_value();
  EXPECT_TRUE(home.Run(thread.Run(DoNothing, OnStall::kKeepWaiting)));
  while (!thread.CheckHealth()) home.Run(home.Sleep(10ms));
}

}  // namespace
}  // namespace heliostat
