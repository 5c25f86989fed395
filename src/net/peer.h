#pragma once

#include "base/os/files.h"

namespace heliostat {

// Whether the peer of this accepted loopback TCP connection runs as our user. Returns false if the
// system cannot tell, or if the peer has closed.
bool PeerIsThisUser(const Fd& connection);

}  // namespace heliostat
