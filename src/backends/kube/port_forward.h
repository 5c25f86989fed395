// Kubernetes' port-forward protocol: a pair of SPDY/3.1 streams, one for data and one for errors.
// Only the part of SPDY that one connection to one port needs is implemented.
#pragma once

#include <string>
#include <string_view>

#include "net/stream.h"

namespace heliostat {

inline constexpr std::string_view kPortForwardProtocol = "portforward.k8s.io";

// `transport` has just been upgraded to SPDY, and `unread` holds the bytes that followed the 101
// response. If nothing listens on `port`, the first read fails.
Async<StreamPtr> StartPortForward(StreamPtr transport, std::string unread, int port);

}  // namespace heliostat
