#include "engine/driver_watcher.h"

#include <list>

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

class DriverWatcherTest : public testing::Test, public Backend {
 protected:
  class Dashboard : public Http {
   public:
    explicit Dashboard(DriverWatcherTest& test) : test_(test) {}

    Async<HttpResponse> Send(HttpRequest /*request*/, BodySink /*sink*/) override {
      test_.most_waiting_ = std::max(test_.most_waiting_, ++test_.waiting_);
      co_await test_.loop_.Sleep(test_.delay_);
      --test_.waiting_;
      co_return HttpResponse{.status = 200, .body = Format(R"({{"status": "{}"}})", test_.status_)};
    }

   private:
    DriverWatcherTest& test_;
  };

  ObjectStore& store() override { std::abort(); }
  std::unique_ptr<Http> Reach(const Endpoint& /*endpoint*/) override {
    return std::make_unique<Dashboard>(*this);
  }
  Async<std::string> ReadLogTail(Key /*pod*/, std::string /*container*/, bool /*old*/) override {
    std::abort();
  }
  Async<> ListEvents(Key /*about*/, std::function<void(JsonView)> /*on_event*/) override {
    std::abort();
  }

  VirtualLoop loop_;
  PollRate poll_rate_;
  Duration delay_ = 1ms;
  std::string status_ = "RUNNING";
  int waiting_ = 0;
  int most_waiting_ = 0;
  std::list<DriverWatcher> watchers_;
};

TEST_F(DriverWatcherTest, SlowDashboardsAreAskedAThousandAtATimeAndAllGetTheirTurn) {
  const DriverAddress address{.job_id = "j", .dashboard = Endpoint()};
  for (int count = 0; count < 1500; ++count) {
    watchers_.emplace_back(
        loop_, *this, nullptr, poll_rate_, Object(), address, [] { return Objects(); }, [] {});
    loop_.Run(loop_.Sleep(1ms));
  }

  delay_ = 5s;
  status_ = "SUCCEEDED";
  loop_.Run(loop_.Sleep(20s));

  EXPECT_EQ(most_waiting_, 1000);
  for (const DriverWatcher& watcher : watchers_) ASSERT_EQ(watcher.report().status, "SUCCEEDED");
}

}  // namespace
}  // namespace heliostat
