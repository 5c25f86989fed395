#include "engine/driver_watcher.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"

namespace heliostat {
namespace {

class DriverWatcherTest : public testing::Test, public Backend {
 protected:
  class EmptyDashboard : public Http {
    Async<HttpResponse> Send(HttpRequest request, BodySink /*sink*/) override {
      if (request.target.starts_with("/api/jobs/"))
        co_return HttpResponse{.status = 404, .body = "Job j does not exist"};
      co_return HttpResponse{.status = 200,
                             .body = R"({"ray_version": "2.54.0", "session_name": "s"})"};
    }
  };

  ObjectStore& store() override { std::abort(); }
  std::unique_ptr<Http> Reach(const Endpoint& /*endpoint*/) override {
    return std::make_unique<EmptyDashboard>();
  }
  Async<std::string> ReadLogTail(Key /*pod*/, std::string /*container*/, bool /*old*/) override {
    std::abort();
  }
  Async<> ListEvents(Key /*about*/, std::function<void(JsonView)> /*on_event*/) override {
    std::abort();
  }

  VirtualLoop loop_;
  PollRate poll_rate_;
};

TEST_F(DriverWatcherTest, TheFirstAnswerAfterAStopIsReportedThoughItIsTheSame) {
  int changes = 0;
  DriverWatcher watcher(
      loop_, *this, nullptr, poll_rate_, Object(), {.job_id = "j", .dashboard = Endpoint()},
      [] { return Objects(); }, [&] { ++changes; });
  loop_.Run(loop_.Sleep(1050ms));
  ASSERT_EQ(watcher.report().answer, DriverReport::Answer::kUnknownJob) << watcher.report().message;

  watcher.Stop();
  changes = 0;
  loop_.Run(loop_.Sleep(10s));

  EXPECT_TRUE(watcher.report().was_asked_since_stop());
  EXPECT_EQ(changes, 1);
}

}  // namespace
}  // namespace heliostat
