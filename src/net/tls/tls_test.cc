#include "net/tls/tls.h"

#include <gmock/gmock.h>

#include "base/async/signal.h"
#include "base/testing.h"
#include "net/http/client.h"
#include "net/http/server.h"
#include "net/socket.h"

namespace heliostat {
namespace {

using ::testing::StartsWith;

class ServingTls : public ::testing::Test {
 protected:
  void Serve(Duration handshake_limit = 2 * kTestTimeout) {
    Fd listener = ListenTcp("127.0.0.1", 0).value();
    port_ = LocalPort(listener);
    const auto echo = [](Exchange& exchange) {
      return exchange.RespondText(200, exchange.request().body);
    };
    server_.emplace(loop_, std::move(listener),
                    HttpServer::Options{.handle = echo,
                                        .tls = TlsServer::Create(identity_).value(),
                                        .handshake_limit = handshake_limit});
  }

  StreamPtr Connect() { return loop_.Run(ConnectTcp(loop_, "127.0.0.1", port_)).value(); }

  Async<StreamPtr> Dial(std::string authority, std::string host) {
    CO_TRY_ASSIGN(const TlsClient tls, TlsClient::Create({.authorities = authority}));
    CO_TRY_ASSIGN(StreamPtr transport, co_await ConnectTcp(loop_, "127.0.0.1", port_));
    co_return co_await tls.Secure(std::move(transport), host);
  }

  std::string Echo(const std::string& text, const std::string& authority,
                   const std::string& host = "127.0.0.1") {
    HttpClient client(loop_, [&] { return Dial(authority, host); }, host);
    const auto response = loop_.Run(WithTimeout(
        loop_, kTestTimeout, client.Send({.method = "POST", .target = "/", .body = text})));
    return response ? response->body : OutcomeOf(response);
  }

  bool IsClosedByServer(Stream& stream) {
    return loop_.Run(WithTimeout(loop_, kTestTimeout, ReadToEnd(stream, 0))).has_value();
  }

  const TlsIdentity identity_ = MakeSelfSignedIdentity("127.0.0.1").value();
  IoLoop loop_;
  int port_ = 0;
  std::optional<HttpServer> server_;
};

TEST_F(ServingTls, AnswersAClientThatTrustsItsCertificate) {
  Serve();
  const std::string text = Repeated("many records ", 50'000);
  EXPECT_TRUE(Echo(text, identity_.certificate) == text);
}

TEST_F(ServingTls, IsRefusedUnderAnotherAuthorityOrAddress) {
  Serve();
  EXPECT_THAT(Echo("hi", MakeSelfSignedIdentity("127.0.0.1").value().certificate),
              StartsWith("Denied: the certificate of 127.0.0.1 is not trusted"));
  EXPECT_EQ(Echo("hi", identity_.certificate, "127.0.0.2"),
            "Denied: the certificate of 127.0.0.2 is not trusted: IP address mismatch");
  EXPECT_EQ(Echo("hi", identity_.certificate), "hi");
}

TEST_F(ServingTls, ASilentClientHoldsUpNoOther) {
  Serve();
  const StreamPtr silent = Connect();
  EXPECT_EQ(Echo("hi", identity_.certificate), "hi");
  EXPECT_TRUE(silent->IsIdle());
}

TEST_F(ServingTls, DropsASilentClient) {
  Serve(10ms);
  EXPECT_TRUE(IsClosedByServer(*Connect()));
}

TEST_F(ServingTls, DropsPlainHttp) {
  Serve();
  const StreamPtr plain = Connect();
  ASSERT_TRUE(loop_.Run(plain->Write("GET / HTTP/1.1\r\n\r\n")));
  EXPECT_TRUE(IsClosedByServer(*plain));
}

TEST(TlsIdentity, IsForOneNumericAddress) {
  EXPECT_EQ(OutcomeOf(MakeSelfSignedIdentity("::1")), "ok");
  for (const char* text : {"", "head", "1.2.3", "127.0.0.1,DNS:head"}) {
    EXPECT_EQ(OutcomeOf(MakeSelfSignedIdentity(text)),
              Format("Invalid: \"{}\" is not an IP address", text));
  }
}

TEST(TlsIdentity, NeedsItsOwnKey) {
  const auto make = [] { return MakeSelfSignedIdentity("127.0.0.1").value(); };
  EXPECT_EQ(OutcomeOf(TlsServer::Create({})),
            "Invalid: the server certificate or its key is not in PEM form");
  EXPECT_THAT(OutcomeOf(TlsServer::Create({make().certificate, make().key})),
              StartsWith("Invalid: cannot use the server certificate"));
}

}  // namespace
}  // namespace heliostat
