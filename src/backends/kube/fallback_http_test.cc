#include "backends/kube/fallback_http.h"

#include <gtest/gtest.h>

#include "base/async/virtual_loop.h"
#include "base/testing.h"

namespace heliostat {
namespace {

class FallingBack : public ::testing::Test {
 protected:
  class Route : public Http {
   public:
    Route(FallingBack& test, size_t index) : test_(test), index_(index) {}

    Async<HttpResponse> Send(HttpRequest /*request*/, BodySink sink) override {
      test_.tried_ += std::to_string(index_);
      if (sink) CO_TRY(sink("part"));
      co_return test_.answers_.at(index_);
    }

   private:
    FallingBack& test_;
    size_t index_;
  };

  FallbackHttp::Routes MakeRoutes() {
    FallbackHttp::Routes routes;
    for (size_t index = 0; index < 3; ++index)
      routes.push_back(std::make_unique<Route>(*this, index));
    return routes;
  }

  // Returns the routes that were tried, followed by the outcome.
  std::string Send(std::string method = "GET", BodySink sink = nullptr) {
    const Result<HttpResponse> response =
        loop_.Run(server_.Send({.method = std::move(method)}, std::move(sink)));
    return Format("{} {}", std::exchange(tried_, ""),
                  response ? std::to_string(response->status) : OutcomeOf(response));
  }

  const Result<HttpResponse> reset_ = Fail(Code::kUnavailable, "reset");
  const Result<HttpResponse> denied_ = Fail(Code::kDenied, "forbidden");
  VirtualLoop loop_;
  std::vector<Result<HttpResponse>> answers_;
  std::string tried_;
  FallbackHttp server_{loop_, MakeRoutes()};
};

TEST_F(FallingBack, KeepsToTheRouteThatReachesTheServer) {
  answers_ = {reset_, HttpResponse{503}, HttpResponse{404}};
  EXPECT_EQ(Send(), "012 404");
  EXPECT_EQ(Send("POST"), "2 404");
}

TEST_F(FallingBack, RepeatsAWriteOnlyIfItWasForbidden) {
  answers_ = {denied_, reset_, HttpResponse{200}};
  EXPECT_EQ(Send("POST"), "01 Unavailable: reset");
}

TEST_F(FallingBack, NeverRepeatsWhatHasBegunToArrive) {
  answers_ = {reset_, HttpResponse{200}, HttpResponse{200}};
  EXPECT_EQ(Send("GET", [](std::string_view) { return Result<>(); }), "0 Unavailable: reset");
}

TEST_F(FallingBack, TriesEveryRouteToADeadServerOnlyNowAndThen) {
  answers_ = {reset_, reset_, denied_};
  EXPECT_EQ(Send(), "012 Unavailable: reset");
  EXPECT_EQ(Send(), "0 Unavailable: reset");
  loop_.Run(loop_.Sleep(3s));
  EXPECT_EQ(Send(), "012 Unavailable: reset");
}

}  // namespace
}  // namespace heliostat
