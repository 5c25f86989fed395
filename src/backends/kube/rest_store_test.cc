// Tests RestStore and ApiConnection together, against scripted responses.
#include "backends/kube/rest_store.h"

#include <deque>

#include <gmock/gmock.h>

#include "backends/kube/api_connection.h"
#include "base/async/virtual_loop.h"
#include "base/testing.h"

namespace heliostat {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class AskingTheApiServer : public ::testing::Test {
 protected:
  class Wire : public Stream {
   public:
    explicit Wire(AskingTheApiServer& test) : test_(test) {}

    Async<std::string> Read() override {
      if (test_.answers_.empty()) co_await test_.loop_.Sleep(24h);
      const std::string answer = test_.answers_.at(0);
      test_.answers_.pop_front();
      co_return answer;
    }
    Async<> Write(std::string_view bytes) override {
      test_.requests_.emplace_back(bytes);
      co_return {};
    }
    bool IsIdle() const override { return true; }

   private:
    AskingTheApiServer& test_;
  };

  Async<StreamPtr> Dial() { co_return std::make_unique<Wire>(*this); }
  Async<std::string> Token(bool renew) {
    if (login_time_ > 0s) co_await loop_.Sleep(login_time_);
    renewals_ += renew ? 1 : 0;
    co_return Format("Bearer {}", renewals_);
  }

  void Answer(int status, std::string_view body = "{}", std::string_view header = "") {
    answers_.push_back(Format("HTTP/1.1 {} X\r\n{}Content-Length: {}\r\n\r\n{}", status, header,
                              body.size(), body));
  }
  std::string Get() { return OutcomeOf(loop_.Run(store_.Get(Kind::kPod, {"team", "a"}))); }
  std::string List() {
    const Result<std::string> version =
        loop_.Run(store_.List({Kind::kPod, "team", "a=b"}, [this](const Object& object) {
          seen_.push_back(object["kind"].Text() + " " + object.name());
        }));
    return version.value_or(OutcomeOf(version));
  }
  std::string Watch() {
    return OutcomeOf(loop_.Run(store_.Watch({Kind::kPod}, "7", [this](const Change& change) {
      seen_.push_back(change.object.name());
    })));
  }
  Duration Elapsed() const { return loop_.Now() - VirtualLoop::kStart; }

  VirtualLoop loop_;
  std::deque<std::string> answers_;
  Strings requests_;
  Strings seen_;
  int renewals_ = 0;
  Duration login_time_{};
  ApiConnection connection_{loop_,
                            {.dial = [this] { return Dial(); },
                             .host = "k",
                             .authorization = [this](bool renew) { return Token(renew); }}};
  RestStore store_{connection_};
};

TEST_F(AskingTheApiServer, RenewsARefusedTokenOncePerRequest) {
  for (const int status : {401, 200, 401, 401}) Answer(status);
  EXPECT_EQ(Get(), "ok");
  EXPECT_EQ(Get(), "Denied: HTTP 401: {}");
  EXPECT_THAT(requests_, ElementsAre(HasSubstr("Bearer 0"), HasSubstr("Bearer 1"),
                                     HasSubstr("Bearer 1"), HasSubstr("Bearer 2")));
}

TEST_F(AskingTheApiServer, HoldsBackForAsLongAsItIsToldOrElseASecond) {
  Answer(429, "", "Retry-After: 7\r\n");
  Answer(429, "", "Retry-After: tomorrow\r\n");
  Answer(200);
  EXPECT_EQ(Get(), "ok");
  EXPECT_EQ(Elapsed(), 8s);
}

TEST_F(AskingTheApiServer, HoldsBackAfterAServerErrorThatAsksForIt) {
  Answer(503, "", "Retry-After: 5\r\n");
  Answer(200);
  EXPECT_EQ(Get(), "ok");
  EXPECT_EQ(Elapsed(), 5s);

  Answer(503, "down");
  EXPECT_EQ(Get(), "Unavailable: HTTP 503: down");
  EXPECT_EQ(Elapsed(), 5s);
}

TEST_F(AskingTheApiServer, NeverRepeatsAWriteThatMayHaveBeenCarriedOut) {
  Answer(504, "late", "Retry-After: 5\r\n");
  EXPECT_EQ(OutcomeOf(loop_.Run(store_.Create(Kind::kPod, JsonObject()))),
            "Unavailable: HTTP 504: late");
  EXPECT_EQ(requests_.size(), 1U);
  EXPECT_EQ(Elapsed(), 5s);
}

TEST_F(AskingTheApiServer, ALoginDoesNotCountAgainstTheTimeForAnAnswer) {
  login_time_ = 10min;
  for (const int status : {401, 200}) Answer(status);
  EXPECT_EQ(Get(), "ok");
  EXPECT_EQ(Elapsed(), 20min);
}

TEST_F(AskingTheApiServer, DoesNotHoldBackForEver) {
  for (int i = 0; i < 20; ++i) Answer(429, "busy");
  EXPECT_EQ(Get(), "Unavailable: HTTP 429: busy");
  EXPECT_EQ(requests_.size(), 8U);
}

TEST_F(AskingTheApiServer, ListsPageByPage) {
  Answer(200, R"({"metadata": {"continue": "x/y"}, "items": [{"metadata": {"name": "a"}}]})");
  Answer(200, R"({"metadata": {"continue": "z"}, "items": null})");
  Answer(200, R"({"metadata": {"resourceVersion": "9"}, "items": [{"metadata": {"name": "b"}}]})");
  EXPECT_EQ(List(), "9");
  EXPECT_THAT(seen_, ElementsAre("Pod a", "Pod b"));
  EXPECT_THAT(requests_,
              ElementsAre(HasSubstr("/api/v1/namespaces/team/pods?labelSelector=a%3Db&limit=100 "),
                          HasSubstr("?continue=x%2Fy&labelSelector="), HasSubstr("?continue=z&")));
}

TEST_F(AskingTheApiServer, AListWhoseNextPageIsGoneHasExpired) {
  Answer(200, R"({"metadata": {"continue": "x"}, "items": []})");
  Answer(410, R"({"kind": "Status", "code": 410, "message": "too old"})");
  EXPECT_EQ(List(), "Expired: too old");
}

TEST_F(AskingTheApiServer, AWatchExpiresByStatusOrByEvent) {
  const std::string status = R"({"kind": "Status", "code": 410, "message": "too old"})";
  Answer(410, status);
  EXPECT_EQ(Watch(), "Expired: too old");
  Answer(200, R"({"type": "ADDED", "object": {"metadata": {"name": "a"}}})"
              "\n"
              R"({"type": "ERROR", "object": )" +
                  status + "}\n");
  EXPECT_EQ(Watch(), "Expired: too old");
  EXPECT_THAT(seen_, ElementsAre("a"));
  EXPECT_THAT(requests_.back(), HasSubstr("&resourceVersion=7&"));
}

TEST_F(AskingTheApiServer, ASilentWatchEnds) {
  EXPECT_EQ(Watch(), "Unavailable: no answer in 1m10s");
}

}  // namespace
}  // namespace heliostat
