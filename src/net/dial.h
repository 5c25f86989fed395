// Connects to a server by its URL.
#pragma once

#include <optional>

#include "net/http/url.h"
#include "net/tls/tls.h"

namespace heliostat {

// Returns the proxy that HTTPS_PROXY, HTTP_PROXY and NO_PROXY in `environment` choose for `server`.
// As in Go, loopback addresses are never proxied.
Result<std::optional<Url>> ChooseProxy(const Url& server, const StringMap& environment);

// Tunnels through `proxy`, if there is one. `tls` is needed for an https `server`.
Async<StreamPtr> Dial(IoLoop& loop, Url server, std::optional<TlsClient> tls,
                      std::optional<Url> proxy);

}  // namespace heliostat
