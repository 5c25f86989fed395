#include "net/http/server.h"

#include <sys/socket.h>

#include <gmock/gmock.h>

#include "base/async/signal.h"
#include "base/cleanup.h"
#include "base/testing.h"
#include "net/http/client.h"
#include "net/socket.h"

namespace heliostat {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::StartsWith;

// An IoLoop whose clock advances at most 10 ms between readings, so that a stall of the machine
// cannot trigger a timeout.
class LoopWithoutStalls : public IoLoop {
 public:
  LoopWithoutStalls() { Tick(); }

  Duration Uptime() const override {
    const Duration real = IoLoop::Uptime();
    return uptime_ += std::min<Duration>(real - std::exchange(last_real_, real), 10ms);
  }

 private:
  // This timer makes the loop read its clock often, so that the clock keeps up during a long wait.
  void Tick() {
    tick_ = After(2ms, [this] { Tick(); });
  }

  Timer tick_;
  mutable Duration last_real_ = IoLoop::Uptime();
  mutable Duration uptime_ = 0ms;
};

class Serving : public ::testing::Test {
 protected:
  static constexpr size_t kMaxBody = 4'000'000;

  static std::optional<HttpResponse> Screen(const HttpRequest& request) {
    if (request.target == "/private") return TextResponse(403, "keep out");
    return std::nullopt;
  }

  Task<> Handle(Exchange& exchange) {
    const HttpRequest& request = exchange.request();
    handled_.push_back(request.target);
    if (request.target == "/pieces" || request.target == "/endless") {
      co_await exchange.RespondChunked(
          {}, [&](const auto& write) { return Produce(write, request.target == "/endless"); });
    } else if (request.target == "/broken") {
      co_await exchange.RespondChunked({}, [](const auto& write) -> Async<> {
        CO_TRY(co_await write("one"));
        co_return Fail(Code::kUnavailable, "the source has gone");
      });
    } else if (request.target == "/forward") {
      exchange.request().target = "/forwarded";
      const StreamPtr upstream = (co_await Dial()).value();
      co_await exchange.Forward(*upstream);
    } else {
      if (request.target == "/slow") co_await release_.Wait();
      co_await exchange.RespondText(200, request.method + request.target + request.body);
    }
  }

  Async<> Produce(const Exchange::BodyWriter& write, bool endless) {
    const Cleanup count([this] { ++producers_ended_; });
    for (const char* piece : {"one", "", "two"}) std::ignore = co_await write(piece);
    if (endless) co_await release_.Wait();
    co_return {};
  }

  Async<StreamPtr> Dial() {
    ++dials_;
    CO_TRY_ASSIGN(Fd socket, ConnectUnix(folder_ / "socket"));
    co_return OpenStream(loop_, std::move(socket));
  }

  std::string Ask(HttpRequest request) {
    const auto response =
        loop_.Run(WithTimeout(loop_, kTestTimeout, client_.Send(std::move(request))));
    return response ? Format("{} {}", response->status, response->body) : OutcomeOf(response);
  }

  // Sends these bytes and no more, and returns all that comes back.
  std::string Say(std::string_view bytes) {
    Fd socket = ConnectUnix(folder_ / "socket").value();
    const int number = socket.get();
    const StreamPtr stream = OpenStream(loop_, std::move(socket));
    EXPECT_EQ(OutcomeOf(loop_.Run(stream->Write(bytes))), "ok");
    shutdown(number, SHUT_WR);
    return loop_.Run(WithTimeout(loop_, kTestTimeout, ReadToEnd(*stream, SIZE_MAX))).value();
  }

  void RunUntil(const std::function<bool()>& done) {
    const Time deadline = loop_.Now() + kTestTimeout;
    while (!done() && loop_.Now() < deadline) loop_.Run(loop_.Sleep(1ms));
    ASSERT_TRUE(done());
  }

  ScratchFolder folder_;
  LoopWithoutStalls loop_;
  Signal release_{loop_};
  Strings handled_;
  int dials_ = 0;
  int producers_ended_ = 0;
  HttpServer server_{loop_,
                     ListenUnix(folder_ / "socket").value(),
                     {.handle = [this](Exchange& exchange) { return Handle(exchange); },
                      .screen = Screen,
                      .max_body_bytes = kMaxBody}};
  HttpClient client_{loop_, [this] { return Dial(); }, "local"};
};

TEST_F(Serving, OneConnectionCarriesManyRequests) {
  const std::string large(kMaxBody, 'x');
  EXPECT_EQ(Ask({"GET", "/a"}), "200 GET/a");
  EXPECT_TRUE(Ask({"PUT", "/b", {}, large}) == "200 PUT/b" + large);
  EXPECT_EQ(Ask({"DELETE", "/c"}), "200 DELETE/c");
  EXPECT_EQ(dials_, 1);
}

TEST_F(Serving, ClosesTheConnectionWhenAskedTo) {
  EXPECT_EQ(Ask({"GET", "/a", {{"Connection", "close"}}}), "200 GET/a");
  EXPECT_EQ(Ask({"GET", "/b"}), "200 GET/b");
  EXPECT_EQ(dials_, 2);
}

TEST_F(Serving, AnswersPipelinedRequestsInOrder) {
  const std::string answers =
      Say("POST /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nx\r\n2\r\nyz\r\n0\r\n\r\n"
          "HEAD /b HTTP/1.1\r\n\r\n");
  EXPECT_THAT(answers, AllOf(::testing::HasSubstr("\r\n\r\nPOST/axyzHTTP/1.1 200 OK\r\n"),
                             EndsWith("Content-Length: 6\r\n\r\n")));
}

TEST_F(Serving, InvitesABodyThatIsHeldBack) {
  EXPECT_THAT(Say("PUT /a HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1\r\n\r\nx"),
              AllOf(StartsWith("HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200"), EndsWith("PUT/ax")));
}

TEST_F(Serving, ASlowAnswerDelaysNoOther) {
  const auto slow = [this]() -> Task<> { std::ignore = co_await client_.Send({"GET", "/slow"}); };
  TaskGroup group;
  group.Spawn(slow());
  RunUntil([&] { return !handled_.empty(); });
  EXPECT_EQ(Ask({"GET", "/quick"}), "200 GET/quick");
  EXPECT_EQ(group.size(), 1U);
  release_.Notify();
  RunUntil([&] { return group.empty(); });
  EXPECT_EQ(group.size(), 0U);
}

TEST_F(Serving, SendsABodyInPieces) {
  EXPECT_EQ(Ask({"GET", "/pieces"}), "200 onetwo");
  EXPECT_EQ(Ask({"GET", "/a"}), "200 GET/a");
}

TEST_F(Serving, CancelsTheProducerWhenTheClientLeavesAndDoesNotCallTheBodyWhole) {
  EXPECT_THAT(Say("GET /endless HTTP/1.1\r\n\r\n"), EndsWith("\r\n\r\n3\r\none\r\n3\r\ntwo\r\n"));
  EXPECT_EQ(producers_ended_, 1);
  EXPECT_EQ(server_.connections(), 0U);
}

TEST_F(Serving, DoesNotCallABodyWholeIfItsProducerFails) {
  EXPECT_THAT(Say("GET /broken HTTP/1.1\r\n\r\n"), EndsWith("\r\n\r\n3\r\none\r\n"));
}

TEST_F(Serving, ForwardsARequest) {
  EXPECT_EQ(Ask({"POST", "/forward", {}, "!"}), "200 POST/forwarded!");
}

TEST_F(Serving, RefusesAnOversizeBodyHoweverItIsSent) {
  const std::string body(kMaxBody + 1, 'x');
  const auto refusal =
      AllOf(StartsWith("HTTP/1.1 413 "), EndsWith("the body is over the limit of 4000000 bytes"));
  EXPECT_THAT(Say("PUT / HTTP/1.1\r\nContent-Length: 4000001\r\n\r\n"), refusal);
  EXPECT_THAT(Say("PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nffffff\r\n" + body),
              refusal);
  EXPECT_EQ(handled_, Strings());
}

TEST_F(Serving, WaitsForASlowBodyButNotForOneThatHasStopped) {
  const HttpServer impatient(loop_, ListenUnix(folder_ / "impatient").value(),
                             {.handle = [this](Exchange& exchange) { return Handle(exchange); },
                              .body_idle_limit = 200ms});
  const auto trickle = [this](int count) {
    const StreamPtr stream = OpenStream(loop_, ConnectUnix(folder_ / "impatient").value());
    std::ignore = loop_.Run(stream->Write("PUT /a HTTP/1.1\r\nContent-Length: 50\r\n\r\n"));
    for (int i = 0; i < count; ++i) {
      std::ignore = loop_.Run(stream->Write("x"));
      loop_.Run(loop_.Sleep(10ms));
    }
    return loop_.Run(WithTimeout(loop_, kTestTimeout, stream->Read())).value();
  };
  EXPECT_THAT(trickle(50), StartsWith("HTTP/1.1 200 "));
  EXPECT_THAT(trickle(3), AllOf(StartsWith("HTTP/1.1 408 "), EndsWith("stopped arriving")));
  RunUntil([&] { return impatient.connections() == 0; });
  EXPECT_EQ(impatient.connections(), 0U);
  EXPECT_EQ(handled_, Strings{"/a"});
}

TEST_F(Serving, ScreensARequestBeforeItsBodyArrives) {
  EXPECT_THAT(Say("PUT /private HTTP/1.1\r\nContent-Length: 99\r\n\r\n"),
              AllOf(StartsWith("HTTP/1.1 403 "), EndsWith("keep out")));
  EXPECT_EQ(handled_, Strings());
}

TEST_F(Serving, RefusesMalformedRequestsAndCarriesOn) {
  const std::string put = "PUT / HTTP/1.1\r\n";
  for (const auto& [request, problem] : StringMap{
           {"\x16\x03\x01 hello\r\n\r\n", "bad method"},
           {"GET / HTTP/9\r\n\r\n\r\n", "bad version"},
           {put + "No colon\r\n\r\n", "bad field"},
           {put + "Content-Length: -1\r\n\r\n", "bad Content-Length"},
           {put + "Content-Length: 1\r\nContent-Length: 2\r\n\r\nab", "multiple Content-Length"},
           {put + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n",
            "bad Transfer-Encoding"},
           {put + "Transfer-Encoding: chunked\r\n\r\nzz\r\n", "bad chunk"},
           {put + "X: " + Repeated("x", 70'000) + "\r\n\r\n", "header limit exceeded"},
       }) {
    EXPECT_THAT(Say(request),
                AllOf(StartsWith("HTTP/1.1 400 "), EndsWith("malformed HTTP: " + problem)));
  }
  EXPECT_EQ(Say("GET /half HTT"), "");
  EXPECT_EQ(Ask({"GET", "/a"}), "200 GET/a");
  EXPECT_EQ(handled_, Strings{"/a"});
}

}  // namespace
}  // namespace heliostat
