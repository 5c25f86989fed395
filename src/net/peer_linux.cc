#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "base/text.h"
#include "net/peer.h"

namespace heliostat {
namespace {

// The columns of /proc/net/tcp.
constexpr size_t kLocal = 1;
constexpr size_t kRemote = 2;
constexpr size_t kUser = 7;
constexpr size_t kInode = 9;

// One end of a connection, as /proc/net/tcp and /proc/net/tcp6 print it. An IPv4 end can be in
// either table, because an IPv6 socket may carry IPv4.
struct Endpoint {
  std::string in_tcp;  // Empty for an IPv6 address.
  std::string in_tcp6;
};

std::optional<Endpoint> EndOf(const Fd& connection, decltype(getsockname)* ask) {
  sockaddr_storage address{};
  socklen_t size = sizeof(address);
  if (ask(connection.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) return std::nullopt;
  const uint32_t mapped = htonl(0xffff);
  std::array<uint32_t, 4> words{};
  uint16_t port = 0;
  if (address.ss_family == AF_INET) {
    const auto* v4 = reinterpret_cast<const sockaddr_in*>(&address);
    words = {0, 0, mapped, v4->sin_addr.s_addr};
    port = ntohs(v4->sin_port);
  } else if (address.ss_family == AF_INET6) {
    const auto* v6 = reinterpret_cast<const sockaddr_in6*>(&address);
    std::memcpy(words.data(), &v6->sin6_addr, sizeof(words));
    port = ntohs(v6->sin6_port);
  } else {
    return std::nullopt;
  }
  const std::string tail = Format("{:08X}:{:04X}", words[3], port);
  const bool is_v4 = words[0] == 0 && words[1] == 0 && words[2] == mapped;
  return Endpoint{is_v4 ? tail : "",
                  Format("{:08X}{:08X}{:08X}{}", words[0], words[1], words[2], tail)};
}

std::optional<int64_t> OwnerIn(const Path& table, const std::string& local,
                               const std::string& remote) {
  if (local.empty()) return std::nullopt;
  for (const std::string& line : Split(ReadFile(table).value_or(""), '\n')) {
    if (!line.contains(local)) continue;
    const Strings row = Words(line);
    // A socket that its owner has closed has no inode, and may be listed as root's.
    if (row.size() > kInode && row[kLocal] == local && row[kRemote] == remote &&
        row[kInode] != "0") {
      return ParseInt(row[kUser]);
    }
  }
  return std::nullopt;
}

}  // namespace

bool PeerIsThisUser(const Fd& connection) {
  const std::optional<Endpoint> ours = EndOf(connection, getsockname);
  const std::optional<Endpoint> theirs = EndOf(connection, getpeername);
  if (!ours || !theirs) return false;
  // A table that changes while it is being read may skip a row.
  constexpr int kMostReads = 4;
  std::optional<int64_t> owner;
  for (int reads = 0; !owner && reads < kMostReads; ++reads) {
    owner = OwnerIn("/proc/net/tcp", theirs->in_tcp, ours->in_tcp);
    if (!owner) owner = OwnerIn("/proc/net/tcp6", theirs->in_tcp6, ours->in_tcp6);
  }
  return owner == int64_t{geteuid()};
}

}  // namespace heliostat
