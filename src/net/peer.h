#pragma once

#include "base/os/files.h"

namespace heliostat {

// Whether our own user holds the other end of this accepted loopback TCP connection. False where
// the system cannot tell, and once the peer has closed.
bool PeerIsThisUser(const Fd& connection);

}  // namespace heliostat
