#include "backends/local/loopback/port_block.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <random>

namespace heliostat {
namespace {

// The range is above the ports of Ray's workers and client servers and below the ephemeral ports,
// so that nothing takes a port in the seconds before Ray listens on it.
constexpr int kLowest = 24'000;
constexpr int kBlocks = 2'000;

Fd Bind(int type, int port) {
  Fd fd(socket(AF_INET, type, 0));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<uint16_t>(port));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  fcntl(fd.get(), F_SETFD, FD_CLOEXEC);
  return bind(fd.get(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) == 0 ? std::move(fd)
                                                                                     : Fd();
}

bool IsFree(int first) {
  for (int port = first; port < first + PortBlock::kSize; ++port) {
    if (!Bind(SOCK_STREAM, port).valid()) return false;
  }
  return true;
}

}  // namespace

Result<PortBlock> PortBlock::Lease(const std::set<int>& taken) {
  const auto start = static_cast<int>(std::random_device()() % kBlocks);
  for (int tries = 0; tries < kBlocks; ++tries) {
    const int first = kLowest + ((start + tries) % kBlocks * kSize);
    if (taken.contains(first)) continue;
    // Binding the UDP port of the same number acts as a lock, and leaves the TCP port to Ray.
    if (Fd lease = Bind(SOCK_DGRAM, first); lease.valid() && IsFree(first))
      return PortBlock{first, std::move(lease)};
  }
  return Fail(Code::kUnavailable, "no loopback port from {} to {} is free", kLowest,
              kLowest + (kBlocks * kSize) - 1);
}

}  // namespace heliostat
