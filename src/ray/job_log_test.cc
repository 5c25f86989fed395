#include "ray/job_log.h"

#include <deque>

#include <gmock/gmock.h>

#include "base/testing.h"
#include "base/virtual_loop.h"

namespace heliostat {
namespace {

// Serves one log, three bytes at a time, and spoils a connection for each fault that is queued.
class FaultyDashboard : public Http {
 public:
  enum class End : uint8_t { kClean, kBroken, kSilent };
  struct Fault {
    size_t after;
    End end;
  };

  explicit FaultyDashboard(EventLoop& loop) : loop_(loop) {}

  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override {
    ++requests;
    Fault fault{SIZE_MAX, End::kClean};
    if (!faults.empty()) {
      fault = faults.front();
      faults.pop_front();
    }
    const bool follows = request.target.starts_with("/api/v0/logs/stream?");
    for (size_t sent = 0; sent < fault.after && (follows || sent < log.size());) {
      co_await loop_.Sleep(pause);
      const std::string piece = log.substr(sent, std::min<size_t>(3, fault.after - sent));
      sent += piece.size();
      CO_TRY(sink(piece));
    }
    if (fault.end == End::kSilent) co_await loop_.Sleep(24h);
    if (fault.end == End::kBroken) co_return Fail(Code::kUnavailable, "reset");
    co_return HttpResponse();
  }

  std::string log = "0123456789abcdefghij";
  std::deque<Fault> faults;
  Duration pause = 10ms;
  int requests = 0;

 private:
  EventLoop& loop_;
};

class CopyingALog : public ::testing::Test {
 protected:
  using enum FaultyDashboard::End;

  BodySink Printer() {
    return [this](std::string_view bytes) {
      printed_ += bytes;
      return Result<>();
    };
  }
  void FollowForAWhile() {
    log_.Follow("node");
    loop_.Run(loop_.Sleep(1min));
  }
  std::string Finish() { return OutcomeOf(loop_.Run(log_.Finish("node"))); }

  VirtualLoop loop_;
  FaultyDashboard ray_{loop_};
  JobsClient client_{loop_, ray_};
  std::string printed_;
  JobLog log_{loop_, client_, "job", Printer()};
};

TEST_F(CopyingALog, PassesEachByteOnceHoweverConnectionsEnd) {
  ray_.faults = {{4, kClean}, {2, kBroken}, {0, kBroken}, {11, kBroken}, {11, kClean}};
  FollowForAWhile();
  EXPECT_EQ(printed_, ray_.log);
  ray_.log += "the end";
  ray_.faults = {{22, kBroken}};
  EXPECT_EQ(Finish(), "ok");
  EXPECT_EQ(printed_, ray_.log);
}

TEST_F(CopyingALog, FollowsOnOneConnection) {
  FollowForAWhile();
  ray_.log += "more";
  FollowForAWhile();
  EXPECT_EQ(printed_, ray_.log);
  EXPECT_EQ(ray_.requests, 1);
}

TEST_F(CopyingALog, DoesNotBelieveAnEndThatComesBeforeWhatItHasSeen) {
  FollowForAWhile();
  ray_.log += "the end";
  ray_.faults = {{5, kClean}};
  EXPECT_EQ(Finish(), "ok");
  EXPECT_EQ(printed_, ray_.log);
}

TEST_F(CopyingALog, SkipsWhatAnEarlierReaderPassed) {
  JobLog resumed(loop_, client_, "job", Printer(), 10);
  EXPECT_EQ(OutcomeOf(loop_.Run(resumed.Finish("node"))), "ok");
  EXPECT_EQ(printed_, "abcdefghij");
}

TEST_F(CopyingALog, PersistsWhileItGetsFurtherHoweverSlowly) {
  ray_.pause = 8s;
  for (size_t after = 1; after < 20; ++after) ray_.faults.push_back({after, kBroken});
  EXPECT_EQ(Finish(), "ok");
  EXPECT_EQ(printed_, ray_.log);
}

TEST_F(CopyingALog, GivesUpWhenItGetsNoFurther) {
  ray_.faults.assign(100, {4, kBroken});
  EXPECT_EQ(Finish(), "Unavailable: reset");
  ray_.faults = {{6, kSilent}};
  EXPECT_EQ(Finish(), "Unavailable: no answer in 10s");
  EXPECT_EQ(printed_, "012345");
}

TEST_F(CopyingALog, AsksNothingAboutADriverThatNeverStarted) {
  log_.Follow("");
  EXPECT_EQ(OutcomeOf(loop_.Run(log_.Finish(""))), "ok");
  EXPECT_EQ(ray_.requests, 0);
}

}  // namespace
}  // namespace heliostat
