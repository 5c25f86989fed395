#include "ray/job_log.h"

#include <deque>

#include <gmock/gmock.h>

#include "base/async/virtual_loop.h"
#include "base/testing.h"

namespace heliostat {
namespace {

// Serves one log in small pieces, and breaks one connection for each queued fault.
class FaultyDashboard : public Http {
 public:
  enum class End : uint8_t { kClean, kBroken, kSilent };
  struct Fault {
    size_t after;
    End end;
  };

  explicit FaultyDashboard(EventLoop& loop) : loop_(loop) {}

  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override {
    if (request.target == "/api/version")
      co_return HttpResponse{.body = Format(R"({{"ray_version": "{}"}})", version)};
    EXPECT_THAT(request.target, testing::StartsWith("/api/v0/logs/file?"));
    Fault fault{SIZE_MAX, End::kClean};
    if (!faults.empty()) {
      fault = faults.front();
      faults.pop_front();
    }
    const std::string body = log.substr(0, fault.after);
    for (size_t sent = 0; sent < body.size(); sent += piece_bytes) {
      co_await loop_.Sleep(pause);
      bytes_sent += std::min(piece_bytes, body.size() - sent);
      CO_TRY(sink(body.substr(sent, piece_bytes)));
    }
    if (fault.end == End::kSilent) co_await loop_.Sleep(24h);
    if (fault.end == End::kBroken) co_return Fail(Code::kUnavailable, "reset");
    co_return HttpResponse();
  }

  std::string version = "2.54.0";
  std::string log = "0123456789abcdefghij";
  std::deque<Fault> faults;
  size_t piece_bytes = 3;
  Duration pause = 10ms;
  size_t bytes_sent = 0;

 private:
  EventLoop& loop_;
};

class RangeAgent : public Http {
 public:
  explicit RangeAgent(const std::string& log) : log_(log) {}

  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override {
    const std::string range = request.headers.Get("Range");
    const Halves ends = Cut(Cut(range, "=").after, "-");
    const auto first = static_cast<size_t>(ParseInt(ends.before).value());
    const auto last = static_cast<size_t>(ParseInt(ends.after).value_or(INT32_MAX));
    if (first >= log_.size())
      co_return HttpResponse{416, {{"Content-Range", Format("bytes */{}", log_.size())}}};
    HttpResponse response{
        206, {{"Content-Range", Format("bytes {}-", first)}}, log_.substr(first, last - first + 1)};
    if (sink) CO_TRY(sink(std::exchange(response.body, "")));
    co_return response;
  }

 private:
  const std::string& log_;
};

class UnreachableAgent : public Http {
  Async<HttpResponse> Send(HttpRequest /*request*/, BodySink /*sink*/) override {
    co_await std::suspend_always();
    co_return HttpResponse();
  }
};

class CopyingALog : public ::testing::Test {
 protected:
  using enum FaultyDashboard::End;

  BodySink Printer() {
    return [this](std::string_view bytes) -> Result<> {
      if (is_full_) return Fail(Code::kInternal, "full");
      printed_ += bytes;
      return {};
    };
  }
  void FollowForAWhile(std::unique_ptr<Http> agent = nullptr) {
    if (!log_.has_node()) log_.Follow("node", std::move(agent));
    loop_.Run(loop_.Sleep(1min));
  }
  std::string Finish() {
    if (!log_.has_node()) log_.Follow("node", nullptr);
    return OutcomeOf(loop_.Run(log_.Finish()));
  }
  void MakeLogLong() {
    ray_.log = Repeated("0123456789", 2'000'000);
    ray_.piece_bytes = 50'000;
    ray_.pause = 0ms;
  }

  VirtualLoop loop_;
  FaultyDashboard ray_{loop_};
  JobsClient client_{loop_, ray_};
  std::string printed_;
  bool is_full_ = false;
  JobLog log_{loop_, client_, DriverLogName("job"), Printer()};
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

TEST_F(CopyingALog, AsksTheAgentForTheRestOfALongLog) {
  MakeLogLong();
  FollowForAWhile(std::make_unique<RangeAgent>(ray_.log));
  ray_.log += "the end";
  EXPECT_EQ(Finish(), "ok");
  EXPECT_TRUE(printed_ == ray_.log);
  EXPECT_LT(ray_.bytes_sent, 200'000);
}

TEST_F(CopyingALog, PollsALongLogRarelyIfTheAgentIsOutOfReach) {
  MakeLogLong();
  FollowForAWhile(std::make_unique<UnreachableAgent>());
  EXPECT_TRUE(printed_ == ray_.log);
  EXPECT_LT(ray_.bytes_sent, 15 * ray_.log.size());
  FollowForAWhile();
  ray_.log += "the end";
  EXPECT_EQ(Finish(), "ok");
  EXPECT_TRUE(printed_ == ray_.log);
}

TEST_F(CopyingALog, DropsTheStatusBytesOfAnOldRay) {
  const std::string first(size_t{64} << 10U, '1');
  ray_.version = "2.44.1";
  ray_.log = "1" + first + "110";
  ray_.piece_bytes = 7000;
  EXPECT_EQ(Finish(), "ok");
  EXPECT_TRUE(printed_ == first + "10");
}

TEST_F(CopyingALog, DoesNotPrintTheErrorOfAnOldRay) {
  ray_.version = "2.9.3";
  ray_.log = "0Closing HTTP stream due to internal server error.\nno such file";
  ray_.piece_bytes = 1000;
  EXPECT_EQ(Finish(), "Unavailable: Ray cannot read the log: no such file");
  EXPECT_EQ(printed_, "");
}

TEST_F(CopyingALog, OffersAgainWhatTheSinkRefused) {
  is_full_ = true;
  EXPECT_EQ(Finish(), "Internal: full");
  is_full_ = false;
  EXPECT_EQ(Finish(), "ok");
  EXPECT_EQ(printed_, ray_.log);
}

TEST_F(CopyingALog, DoesNotBelieveAnEndThatComesBeforeWhatItHasSeen) {
  FollowForAWhile();
  ray_.log += "the end";
  ray_.faults = {{5, kClean}};
  EXPECT_EQ(Finish(), "ok");
  EXPECT_EQ(printed_, ray_.log);
}

TEST_F(CopyingALog, SkipsWhatAnEarlierReaderPassed) {
  JobLog resumed(loop_, client_, DriverLogName("job"), Printer(), 10);
  resumed.Follow("node", nullptr);
  EXPECT_EQ(OutcomeOf(loop_.Run(resumed.Finish())), "ok");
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
  EXPECT_EQ(OutcomeOf(loop_.Run(log_.Finish())), "ok");
  EXPECT_EQ(ray_.bytes_sent, 0);
}

}  // namespace
}  // namespace heliostat
