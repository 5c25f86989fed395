// Kubernetes' port-forward protocol: a pair of SPDY/3.1 streams, one for the bytes and one for an
// error. This is only as much of SPDY as that takes, for one connection to one port.
#pragma once

#include <string>
#include <string_view>

#include "net/stream.h"

namespace heliostat {

inline constexpr std::string_view kPortForwardProtocol = "portforward.k8s.io";

// `transport` has just switched to SPDY, and `unread` is what came after that answer. If nothing
// listens on `port`, the first read fails.
Async<StreamPtr> StartPortForward(StreamPtr transport, std::string unread, int port);

}  // namespace heliostat
