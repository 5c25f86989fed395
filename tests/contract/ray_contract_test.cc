// What the engine assumes of Ray. CONTRACT_RAY selects the Ray to test: the address of a dashboard,
// or "model" for the simulator's model of Ray.
#include <gmock/gmock.h>

#include "base/encoding.h"
#include "net/http/client.h"
#include "net/http/url.h"
#include "net/socket.h"
#include "ray/jobs_client.h"
#include "sim/model_ray.h"

namespace heliostat {
namespace {

class ModelDashboard : public Http {
 public:
  explicit ModelDashboard(sim::Stage& stage) : ray_(stage) {
    ray_.Boot(Object(NewObject(Kind::kPod, {.name = "head"})));
  }

  Async<HttpResponse> Send(HttpRequest request, BodySink /*sink*/) override {
    co_return ray_.Answer(ray_.SessionIn("head"), request);
  }

 private:
  sim::ModelRay ray_;
};

class RayContract : public testing::Test {
 protected:
  RayContract() {
    const std::string address = GetEnv("CONTRACT_RAY");
    CHECK(!address.empty() && "set CONTRACT_RAY");
    RecordProperty("server", address);
    if (address != "model") {
      const Url url = Url::Parse(address).value();
      loop_ = &real_loop_;
      dashboard_ = std::make_unique<HttpClient>(
          real_loop_, [this, url] { return ConnectTcp(real_loop_, url.host, url.port); },
          url.Authority());
    }
    ray_.emplace(*loop_, *dashboard_);
    ray_->UseToken(GetEnv("RAY_AUTH_TOKEN"));
  }

  // The model does not read the entrypoint, so it is told the same in its own terms.
  Result<> Submit(Seconds length, int exit_code) {
    scenario_.driver.length = length;
    scenario_.driver.failures = exit_code;
    // It is one process, since Ray's stop misses a child that starts at that very moment.
    const std::string entrypoint = Format("exec python3 -c 'import time; time.sleep({}); exit({})'",
                                          length.count(), exit_code);
    return loop_->Run(ray_->Submit(JsonObject{{"submission_id", id_}, {"entrypoint", entrypoint}}));
  }

  std::optional<RayJobInfo> Find() { return loop_->Run(ray_->Find(id_)).value(); }

  RayJobInfo AwaitEnd() {
    for (int tries = 0; tries < 1200 && !Find().value().has_ended(); ++tries)
      loop_->Run(loop_->Sleep(100ms));
    return Find().value();
  }

  std::string id_ = "contract-" + Hex(RandomBytes(4));
  sim::Scenario scenario_;
  sim::Stage stage_{scenario_, /*tracing=*/false};
  IoLoop real_loop_;
  EventLoop* loop_ = &stage_.loop;
  std::unique_ptr<Http> dashboard_ = std::make_unique<ModelDashboard>(stage_);
  std::optional<JobsClient> ray_;
};

TEST_F(RayContract, AJobIsKnownOnceSubmittedAndItsIdIsTakenForGood) {
  const std::string session = loop_->Run(ray_->SessionName()).value();
  EXPECT_FALSE(Find());

  ASSERT_TRUE(Submit(0s, 0));

  EXPECT_TRUE(Find());
  EXPECT_TRUE(FailedWith(Submit(0s, 0), Code::kAlreadyExists));
  const RayJobInfo ended = AwaitEnd();
  EXPECT_EQ(ended.status, "SUCCEEDED");
  EXPECT_LE(ended.start_time.value(), ended.end_time.value());
  EXPECT_TRUE(FailedWith(Submit(0s, 0), Code::kAlreadyExists));
  EXPECT_EQ(loop_->Run(ray_->SessionName()).value(), session);
}

TEST_F(RayContract, AFailureComesWithItsExitCodeAndStays) {
  ASSERT_TRUE(Submit(0s, 1));

  EXPECT_EQ(AwaitEnd().exit_code, 1);
  ASSERT_TRUE(loop_->Run(ray_->Stop(id_)));
  EXPECT_EQ(Find()->status, "FAILED");
}

TEST_F(RayContract, ADriverCountsAsRunningUntilItHasEnded) {
  const auto running = [this] {
    return JsonView(loop_->Run(ray_->SummarizeDrivers()).value())["running"].Int().value();
  };
  ASSERT_TRUE(Submit(600s, 0));
  const int64_t with_ours = running();

  ASSERT_TRUE(loop_->Run(ray_->Stop(id_)));
  const Time ended = AwaitEnd().end_time.value();

  EXPECT_EQ(running(), with_ours - 1);
  const Json summary = loop_->Run(ray_->SummarizeDrivers()).value();
  EXPECT_GT(JsonView(summary)["lastEnd"].Timestamp(), ended - 1s);
}

TEST_F(RayContract, AStoppedJobEndsWithoutAnExitCode) {
  ASSERT_TRUE(Submit(600s, 0));

  EXPECT_TRUE(loop_->Run(ray_->Stop(id_)).value());

  const RayJobInfo ended = AwaitEnd();
  EXPECT_EQ(ended.status, "STOPPED");
  EXPECT_EQ(ended.exit_code, std::nullopt);
}

}  // namespace
}  // namespace heliostat
