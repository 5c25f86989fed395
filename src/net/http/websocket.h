// The client's side of a WebSocket (RFC 6455), as a plain stream of bytes.
#pragma once

#include <string>

#include "net/http/http.h"
#include "net/stream.h"

namespace heliostat {

// The headers with which a GET asks for a WebSocket that carries `protocol`.
Headers WebSocketHeaders(std::string protocol);

// Wraps `transport` after its 101 response. `unread` holds the bytes that followed the response.
// Each write is one binary message, and reads ignore message boundaries.
StreamPtr OverWebSocket(StreamPtr transport, std::string unread);

}  // namespace heliostat
