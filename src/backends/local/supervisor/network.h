// A cluster's private network: a bridge in a namespace of its own, held by a small process for as
// long as any pod is attached. slirp4netns carries outbound connections, where it can run.
#pragma once

#include <string>

#include "base/os/files.h"

namespace heliostat {

// Moves this process into a new network namespace, attached with `address` to the network whose
// folder is given. An ordinary user also becomes root in the network's user namespace.
// The result must be kept open.
Result<Fd> JoinNetwork(const Path& folder, const std::string& address);

}  // namespace heliostat
