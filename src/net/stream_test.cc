// Streams over real sockets and pipes.
#include "net/stream.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <gmock/gmock.h>

#include "base/async/signal.h"
#include "base/testing.h"
#include "net/command_output.h"
#include "net/socket.h"

namespace heliostat {
namespace {

TEST(Sockets, CarryBytesOverLoopback) {
  IoLoop loop;
  Fd socket = ListenTcp("127.0.0.1", 0).value();
  const int port = LocalPort(socket);
  Descriptor listener(loop, std::move(socket));
  StreamPtr client = loop.Run(ConnectTcp(loop, "127.0.0.1", port)).value();
  const StreamPtr server = OpenStream(loop, loop.Run(Accept(loop, listener)));
  EXPECT_TRUE(server->IsIdle());
  // A cancelled read must not swallow what comes later.
  EXPECT_FALSE(loop.Run(WithTimeout(loop, 1ms, server->Read())));
  ASSERT_TRUE(loop.Run(client->Write("kept, dropped")));
  client.reset();
  EXPECT_EQ(loop.Run(ReadToEnd(*server, 4)).value(), "kept");
  EXPECT_FALSE(server->IsIdle());
}

TEST(Sockets, ListenOnlyOnNumericAddresses) {
  EXPECT_EQ(OutcomeOf(ListenTcp("head", 0)), "Invalid: \"head\" is not an IP address");
}

TEST(Sockets, ListenOnASocketFromElsewhere) {
  const Fd socket = NewSocket(AF_INET).value();
  ASSERT_EQ(OutcomeOf(Listen(socket, "127.0.0.1", 0)), "ok");
  const int port = LocalPort(socket);
  EXPECT_EQ(
      OutcomeOf(Listen(NewSocket(AF_INET).value(), "127.0.0.1", port)),
      Format("Unavailable: cannot listen on 127.0.0.1 port {}: Address already in use", port));
}

TEST(Sockets, NeverCutAUnixNameShort) {
  const ScratchFolder folder;
  EXPECT_THAT(OutcomeOf(ListenUnix(folder / Repeated("s", 150))),
              ::testing::EndsWith("the name is too long"));
}

TEST(Sockets, PassDescriptorsThroughALongUnixPath) {
  const ScratchFolder folder;
  const Path path = folder / Repeated("d", 150) / "socket";
  ASSERT_TRUE(MakeDirectories(path.parent_path()));
  EXPECT_TRUE(FailedWith(ConnectUnix(path), Code::kNotFound));
  IoLoop loop;
  Descriptor listener(loop, ListenUnix(path).value());
  const Fd client = ConnectUnix(path).value();
  Descriptor server(loop, loop.Run(Accept(loop, listener)));

  const Pipe pipe = OpenPipe().value();
  ASSERT_TRUE(SendUnixMessage(client.get(), "here", {pipe.writer.get()}));
  const UnixMessage received = loop.Run(ReceiveUnixMessage(server)).value();
  EXPECT_EQ(received.text, "here");
  ASSERT_TRUE(WriteAll(received.descriptors.at(0).get(), "hi"));
  EXPECT_EQ(ReadUpTo(pipe.reader.get(), 2).value(), "hi");
  for (const int number :
       {client.get(), server.fd(), pipe.reader.get(), received.descriptors[0].get()}) {
    EXPECT_EQ(fcntl(number, F_GETFD), FD_CLOEXEC);
  }
}

TEST(Streams, AClosedPeerIsAnOrdinaryFailure) {
  IoLoop loop;
  const StreamPtr stream = OpenStream(loop, OpenPipe().value().writer);
  EXPECT_EQ(OutcomeOf(loop.Run(stream->Write("x"))), "Unavailable: cannot write: Broken pipe");
}

TEST(LineSplitter, JoinsPiecesAndHoldsBackAnUnfinishedLine) {
  LineSplitter splitter;
  Strings lines;
  for (const char* piece : {"a", "b\n\nc\nd", "", "e\nunfinished"}) {
    ASSERT_TRUE(splitter.Feed(piece, [&](std::string_view line) -> Result<> {
      lines.emplace_back(line);
      return {};
    }));
  }
  EXPECT_EQ(lines, (Strings{"ab", "", "c", "de"}));
}

TEST(RunCommand, CollectsBothOutputsUpToTheirLimit) {
  IoLoop loop;
  const Command command{.argv = {"sh", "-c", "head -c 2000000 /dev/zero >&2; echo out; exit 4"}};
  const CommandOutput output = loop.Run(RunCommand(loop, command)).value();
  EXPECT_EQ(output.exit_code, 4);
  EXPECT_EQ(output.out, "out\n");
  EXPECT_EQ(output.err.size(), 1U << 20U);
}

TEST(RunCommand, CancellingEndsTheChild) {
  IoLoop loop;
  Pipe held = OpenPipe().value();
  const Command command{.argv = {"sleep", "600"}, .descriptors = {{3, held.writer.get()}}};
  EXPECT_EQ(OutcomeOf(loop.Run(WithTimeout(loop, 1ms, RunCommand(loop, command)))),
            "Unavailable: no answer in 0s");
  held.writer = Fd();
  const StreamPtr stream = OpenStream(loop, std::move(held.reader));
  EXPECT_EQ(loop.Run(WithTimeout(loop, kTestTimeout, stream->Read())).value_or("still open"), "");
}

}  // namespace
}  // namespace heliostat
