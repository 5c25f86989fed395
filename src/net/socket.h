#pragma once

#include <string>
#include <vector>

#include "net/stream.h"

namespace heliostat {

Result<Fd> NewSocket(int family);

// Connects `socket`, which may belong to another network namespace, to a numeric address.
Async<StreamPtr> ConnectSocket(IoLoop& loop, Fd socket, std::string address, int port);
// Tries each address of `host` in turn.
Async<StreamPtr> ConnectTcp(IoLoop& loop, std::string host, int port);
// `address` is numeric, or empty for every interface. Port 0 takes any free one.
Result<Fd> ListenTcp(const std::string& address, int port);
// Binds `socket`, which may belong to another network namespace, to a numeric address, and listens.
Result<> Listen(const Fd& socket, const std::string& address, int port);
int LocalPort(const Fd& socket);
// Whether this numeric address is one of this machine's.
bool IsOwnAddress(const std::string& address);

// The path of a Unix socket may be longer than the hundred or so bytes that kernels take.
Result<Fd> ConnectUnix(const Path& path);
// Replaces whatever is at `path`.
Result<Fd> ListenUnix(const Path& path);

// Waits for a connection. Retries on every error, such as running out of file descriptors.
Task<Fd> Accept(IoLoop& loop, Descriptor& listener);

// A short message over a Unix socket, with open descriptors attached.
struct UnixMessage {
  std::string text;  // Empty when the peer has closed.
  std::vector<Fd> descriptors;
};
Result<> SendUnixMessage(int socket, std::string_view text,
                         const std::vector<int>& descriptors = {});
Async<UnixMessage> ReceiveUnixMessage(Descriptor& socket);
// Like ReceiveUnixMessage, but blocks. For a process that has no event loop.
Result<UnixMessage> ReadUnixMessage(int socket);

}  // namespace heliostat
