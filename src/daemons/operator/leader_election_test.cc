// This test is here because only this folder may use both the election and the local store.
#include "backends/kube/leader_election.h"

#include <gmock/gmock.h>

#include "backends/local/local_store.h"
#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

// Reads take time, so that contenders can act on the same version.
class SlowStore : public LocalStore {
 public:
  explicit SlowStore(EventLoop& loop)
      : LocalStore(loop, {.entropy = [] { return std::string(32, 'a'); }}), clock_(loop) {}

  Async<Object> Get(Kind kind, Key key) override {
    const Result<Object> found = co_await LocalStore::Get(kind, std::move(key));
    co_await clock_.Sleep(delay);
    co_return found;
  }

  Duration delay = 10ms;

 private:
  EventLoop& clock_;
};

class SettableLoop : public VirtualLoop {
 public:
  Time Now() const override { return VirtualLoop::Now() + offset; }

  Duration offset{};
};

class Electing : public ::testing::Test {
 protected:
  struct Contender {
    Task<> Run() {
      co_await election.Acquire();
      leads = true;
      co_await election.Hold();
      leads = false;
    }
    void Start() { task.Spawn(Run()); }
    void Stop() {
      task.Cancel();
      leads = false;
    }

    LeaderElection election;
    bool leads = false;
    TaskGroup task;
  };

  void SetUp() override {
    a_.Start();
    b_.Start();
    ASSERT_EQ(LeaderAfter(1s), "a");
  }

  std::string LeaderAfter(Duration time) {
    for (const Duration end = loop_.Uptime() + time; loop_.Uptime() < end;) {
      loop_.Run(loop_.Sleep(10ms));
      EXPECT_FALSE(a_.leads && b_.leads);
    }
    return std::string(a_.leads ? "a" : "") + (b_.leads ? "b" : "");
  }

  Key key_{"system", "leader"};
  SettableLoop loop_;
  SlowStore store_{loop_};
  Contender a_{{loop_, store_, key_, "a"}};
  Contender b_{{loop_, store_, key_, "b"}};
};

TEST_F(Electing, ALeaderThatRenewsStays) { EXPECT_EQ(LeaderAfter(2min), "a"); }

TEST_F(Electing, ADeadLeaderIsReplacedOnlyWhenItsLeaseRunsOut) {
  a_.Stop();
  EXPECT_EQ(LeaderAfter(13s), "");
  EXPECT_EQ(LeaderAfter(4s), "b");
  const Object lease = store_.Find(Kind::kLease, key_);
  EXPECT_EQ(lease["spec"]["leaseTransitions"].Int(), 1);
}

TEST_F(Electing, AReleasedLeaseIsTakenAtOnce) {
  a_.Stop();
  loop_.Run(a_.election.Release());
  EXPECT_EQ(LeaderAfter(1100ms), "b");
  loop_.Run(a_.election.Release());
  const Object lease = store_.Find(Kind::kLease, key_);
  EXPECT_EQ(lease["spec"]["holderIdentity"].Text(), "b");
}

TEST_F(Electing, ALeaderThatCannotRenewStopsBeforeAnotherMayStart) {
  store_.delay = 1h;
  EXPECT_EQ(LeaderAfter(8s), "a");
  EXPECT_EQ(LeaderAfter(2s), "");
  store_.delay = 10ms;
  EXPECT_EQ(LeaderAfter(3s), "");
  EXPECT_EQ(LeaderAfter(20s), "b");
}

TEST_F(Electing, SettingTheClockChangesNothing) {
  loop_.offset = 1h;
  EXPECT_EQ(LeaderAfter(20s), "a");
  loop_.offset = -1h;
  store_.delay = 1h;
  EXPECT_EQ(LeaderAfter(10s), "");
}

TEST_F(Electing, ALeaderStopsWhenItSeesAnotherHolder) {
  Json patch;
  At(patch, {"spec", "holderIdentity"}) = "kuberay";
  ASSERT_TRUE(loop_.Run(store_.Patch(Kind::kLease, key_, patch)));
  EXPECT_EQ(LeaderAfter(2s), "");
}

}  // namespace
}  // namespace heliostat
