#include <sys/socket.h>
#include <unistd.h>

#include <gmock/gmock.h>

#include "net/peer.h"
#include "net/socket.h"

namespace heliostat {
namespace {

class Peer : public ::testing::Test {
 protected:
  // Connects `socket` to `dialled`, and returns the end that a listener on `address` accepts.
  Fd Accepted(const std::string& address, Fd socket, const std::string& dialled) {
    Fd listening = ListenTcp(address, 0).value();
    const int port = LocalPort(listening);
    Descriptor listener(loop_, std::move(listening));
    client_ = loop_.Run(ConnectSocket(loop_, std::move(socket), dialled, port)).value();
    return loop_.Run(Accept(loop_, listener));
  }

  IoLoop loop_;
  StreamPtr client_;
};

TEST_F(Peer, IsThisUserUntilItCloses) {
  const Fd connection = Accepted("127.0.0.1", NewSocket(AF_INET).value(), "127.0.0.1");
  EXPECT_TRUE(PeerIsThisUser(connection));
  client_.reset();
  EXPECT_FALSE(PeerIsThisUser(connection));
}

TEST_F(Peer, IsFoundInEitherFamily) {
  if (!IsOwnAddress("::1")) GTEST_SKIP() << "no IPv6";
  const std::string mapped = "::ffff:127.0.0.1";
  EXPECT_TRUE(PeerIsThisUser(Accepted("::1", NewSocket(AF_INET6).value(), "::1")));
  EXPECT_TRUE(PeerIsThisUser(Accepted("127.0.0.1", NewSocket(AF_INET6).value(), mapped)));
  EXPECT_TRUE(PeerIsThisUser(Accepted(mapped, NewSocket(AF_INET).value(), "127.0.0.1")));
}

TEST_F(Peer, MayBeAnotherUser) {
  Fd socket = NewSocket(AF_INET).value();
  if (fchown(socket.get(), geteuid() + 1, getegid()) != 0) GTEST_SKIP() << "needs root";
  EXPECT_FALSE(PeerIsThisUser(Accepted("127.0.0.1", std::move(socket), "127.0.0.1")));
}

TEST_F(Peer, IsNobodyWithoutAConnection) {
  EXPECT_FALSE(PeerIsThisUser(ListenTcp("127.0.0.1", 0).value()));
  EXPECT_FALSE(PeerIsThisUser(Fd()));
}

}  // namespace
}  // namespace heliostat
