#include "net/socket.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/cleanup.h"
#include "net/short_path.h"

namespace heliostat {
namespace {

constexpr size_t kMaxMessageDescriptors = 8;
// Room for that many descriptors and a cmsghdr. CMSG_SPACE is not a constant on every system.
constexpr size_t kMessageControlBytes = 64;

struct IpAddress {
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  int family() const { return storage.ss_family; }
  socklen_t size() const {
    return family() == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  }

  sockaddr_storage storage{};
};

Result<IpAddress> ParseAddress(const std::string& text, int port) {
  IpAddress address;
  auto* v4 = reinterpret_cast<sockaddr_in*>(&address.storage);
  auto* v6 = reinterpret_cast<sockaddr_in6*>(&address.storage);
  if (inet_pton(AF_INET, text.c_str(), &v4->sin_addr) == 1) {
    v4->sin_family = AF_INET;
    v4->sin_port = htons(static_cast<uint16_t>(port));
  } else if (inet_pton(AF_INET6, text.c_str(), &v6->sin6_addr) == 1) {
    v6->sin6_family = AF_INET6;
    v6->sin6_port = htons(static_cast<uint16_t>(port));
  } else {
    return Fail(Code::kInvalid, "\"{}\" is not an IP address", text);
  }
  return address;
}

void SetOption(int socket, int level, int name, int value) {
  setsockopt(socket, level, name, &value, sizeof(value));
}

// Owns a new descriptor and sets close-on-exec, assuming that no other thread starts a child first.
Fd Adopt(int number) {
  if (number >= 0) fcntl(number, F_SETFD, FD_CLOEXEC);
  return Fd(number);
}

// Calls `use` (bind or connect) with the address of the Unix socket at `path`.
Result<Fd> OpenUnix(const Path& path, std::string_view verb, decltype(connect)* use) {
  TRY_ASSIGN(Fd socket, NewSocket(AF_UNIX));
  sockaddr_un address{.sun_family = AF_UNIX};
  const auto use_name = [&](const std::string& name) -> Result<> {
    if (name.size() >= sizeof(address.sun_path)) {
      return Fail(Code::kInvalid, "cannot {} {}: the name is too long", verb, path.native());
    }
    name.copy(address.sun_path, name.size());
    if (use(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0) {
      return FailFromErrno(verb, path.native());
    }
    return {};
  };
  const bool fits = path.native().size() < sizeof(address.sun_path);
  TRY(fits || !path.has_parent_path() ? use_name(path) : WithShortPath(path, use_name));
  return socket;
}

struct UnixMessageHeader {
  UnixMessageHeader(char* text, size_t size) : piece{text, size} {
    message.msg_iov = &piece;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
  }

  iovec piece;
  alignas(cmsghdr) std::array<char, kMessageControlBytes> control{};
  msghdr message{};
};

}  // namespace

Result<Fd> NewSocket(int family) {
  Fd fd = Adopt(socket(family, SOCK_STREAM, 0));
  if (!fd.valid()) return FailFromErrno("open a socket");
  return fd;
}

Async<StreamPtr> ConnectSocket(IoLoop& loop, Fd socket, std::string address, int port) {
  CO_TRY_ASSIGN(const IpAddress peer, ParseAddress(address, port));
  SetOption(socket.get(), IPPROTO_TCP, TCP_NODELAY, 1);
  SetOption(socket.get(), SOL_SOCKET, SO_KEEPALIVE, 1);
  fcntl(socket.get(), F_SETFL, O_NONBLOCK);
  int error = connect(socket.get(), peer.get(), peer.size()) == 0 ? 0 : errno;
  if (error == EINPROGRESS) {
    Fd copy(fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
    if (!copy.valid()) co_return FailFromErrno("connect to", address);
    Descriptor connecting(loop, std::move(copy));
    pollfd entry{.fd = socket.get(), .events = POLLOUT};
    while (poll(&entry, 1, 0) <= 0) co_await connecting.Writable();
    socklen_t size = sizeof(error);
    getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
  }
  if (error != 0) {
    co_return Fail(Code::kUnavailable, "cannot connect to {} port {}: {}", address, port,
                   std::generic_category().message(error));
  }
  co_return OpenStream(loop, std::move(socket));
}

Async<StreamPtr> ConnectTcp(IoLoop& loop, std::string host, int port) {
  CO_TRY_ASSIGN(const Strings addresses, co_await loop.Resolve(host));
  Result<StreamPtr> stream = Fail(Code::kUnavailable, "{} has no address", host);
  for (const std::string& address : addresses) {
    Result<Fd> socket = NewSocket(address.contains(':') ? AF_INET6 : AF_INET);
    if (!socket) continue;
    stream = co_await ConnectSocket(loop, *std::move(socket), address, port);
    if (stream) break;
  }
  co_return stream;
}

Result<Fd> ListenTcp(const std::string& address, int port) {
  if (address.empty()) {
    Result<Fd> both_families = ListenTcp("::", port);
    return both_families ? std::move(both_families) : ListenTcp("0.0.0.0", port);
  }
  TRY_ASSIGN(const IpAddress local, ParseAddress(address, port));
  TRY_ASSIGN(Fd socket, NewSocket(local.family()));
  TRY(Listen(socket, address, port));
  return socket;
}

Result<> Listen(const Fd& socket, const std::string& address, int port) {
  TRY_ASSIGN(const IpAddress local, ParseAddress(address, port));
  SetOption(socket.get(), SOL_SOCKET, SO_REUSEADDR, 1);
  SetOption(socket.get(), IPPROTO_TCP, TCP_NODELAY, 1);
  if (bind(socket.get(), local.get(), local.size()) != 0 || listen(socket.get(), SOMAXCONN) != 0) {
    return FailFromErrno("listen on", Format("{} port {}", address, port));
  }
  return {};
}

int LocalPort(const Fd& socket) {
  sockaddr_storage address{};
  socklen_t size = sizeof(address);
  getsockname(socket.get(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(address.ss_family == AF_INET ? reinterpret_cast<sockaddr_in*>(&address)->sin_port
                                            : reinterpret_cast<sockaddr_in6*>(&address)->sin6_port);
}

bool IsOwnAddress(const std::string& address) {
  const Result<IpAddress> local = ParseAddress(address, 0);
  return local &&
         bind(NewSocket(local->family()).value_or(Fd()).get(), local->get(), local->size()) == 0;
}

Result<Fd> ConnectUnix(const Path& path) { return OpenUnix(path, "connect to", connect); }

Result<Fd> ListenUnix(const Path& path) {
  unlink(path.c_str());
  TRY_ASSIGN(Fd socket, OpenUnix(path, "listen on", bind));
  if (listen(socket.get(), SOMAXCONN) != 0) return FailFromErrno("listen on", path.string());
  return socket;
}

Task<Fd> Accept(IoLoop& loop, Descriptor& listener) {
  while (true) {
    Fd connection = Adopt(accept(listener.fd(), nullptr, nullptr));
    if (connection.valid()) co_return connection;
    if (errno == EAGAIN) {
      co_await listener.Readable();
    } else {
      co_await loop.Sleep(100ms);
    }
  }
}

Result<> SendUnixMessage(int socket, std::string_view text, const std::vector<int>& descriptors) {
  CHECK(descriptors.size() <= kMaxMessageDescriptors);
  UnixMessageHeader header(const_cast<char*>(text.data()), text.size());
  const size_t size = descriptors.size() * sizeof(int);
  if (size > 0) {
    cmsghdr* rights = CMSG_FIRSTHDR(&header.message);
    rights->cmsg_len = CMSG_LEN(size);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
  }
  header.message.msg_controllen = size > 0 ? CMSG_SPACE(size) : 0;
  if (size == 0) header.message.msg_control = nullptr;  // BSD refuses an empty control buffer.
  // IoLoop ignores SIGPIPE, but this process may have no IoLoop.
  const auto on_broken_pipe = std::signal(SIGPIPE, SIG_IGN);
  const Cleanup restore([&] { std::ignore = std::signal(SIGPIPE, on_broken_pipe); });
  if (sendmsg(socket, &header.message, 0) < 0) return FailFromErrno("send a message");
  return {};
}

Result<UnixMessage> ReadUnixMessage(int socket) {
  UnixMessage received{.text = std::string(4096, '\0')};
  UnixMessageHeader header(received.text.data(), received.text.size());
  ssize_t count = 0;
  while ((count = recvmsg(socket, &header.message, 0)) < 0 && errno == EINTR) {
  }
  if (count < 0) return FailFromErrno("receive a message");
  received.text.resize(static_cast<size_t>(count));
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header.message)) {
    std::vector<int> numbers((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(numbers.data(), CMSG_DATA(rights), numbers.size() * sizeof(int));
    for (const int number : numbers) received.descriptors.push_back(Adopt(number));
  }
  return received;
}

Async<UnixMessage> ReceiveUnixMessage(Descriptor& socket) {
  pollfd entry{.fd = socket.fd(), .events = POLLIN};
  while (poll(&entry, 1, 0) <= 0) co_await socket.Readable();
  co_return ReadUnixMessage(socket.fd());
}

}  // namespace heliostat
