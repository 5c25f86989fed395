#include "net/peer.h"

namespace heliostat {

bool PeerIsThisUser(const Fd& /*connection*/) { return false; }

}  // namespace heliostat
