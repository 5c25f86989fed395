#include "engine/notifier.h"

#include <gmock/gmock.h>

#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

class NotifierTest : public testing::Test {
 protected:
  Task<> Deliver(Notification notification) {
    co_await loop_.Sleep(1s);
    sent_.push_back(notification.id);
  }
  void Pass(Duration time) { loop_.Run(loop_.Sleep(time)); }

  const ObjectId job_{Kind::kRayJob, {"ns", "j"}};
  VirtualLoop loop_;
  Strings sent_;
  int requeues_ = 0;
  Notifier notifier_{loop_, std::bind_front(&NotifierTest::Deliver, this),
                     [this](const ObjectId&) { ++requeues_; }};
};

TEST_F(NotifierTest, ARepeatedRequestIsSentOnce) {
  for (int plan = 0; plan < 5; ++plan) {
    notifier_.Request(job_, Notification{.id = "stuck", .delay = 2s});
    Pass(1s);
  }
  EXPECT_EQ(sent_, Strings{"stuck"});
  EXPECT_EQ(notifier_.DeliveredId(job_), "stuck");
  EXPECT_EQ(requeues_, 1);
}

TEST_F(NotifierTest, OnlyADeliveryThatHasNotBegunCanBeWithdrawn) {
  notifier_.Request(job_, Notification{.id = "stuck", .delay = 2s});
  Pass(1s);
  notifier_.Request(job_, Notification{.id = "failed"});
  notifier_.Request(job_, std::nullopt);
  EXPECT_FALSE(notifier_.is_idle());
  Pass(1min);
  EXPECT_EQ(sent_, Strings{"failed"});
  EXPECT_TRUE(notifier_.is_idle());
}

}  // namespace

}  // namespace heliostat
