// The client's side of a WebSocket (RFC 6455), as a plain stream of bytes.
#pragma once

#include <string>
#include <string_view>

#include "net/http/http.h"
#include "net/stream.h"

namespace heliostat {

// The headers with which a GET asks for a WebSocket that carries `protocol`.
Headers WebSocketHeaders(std::string protocol);

// `transport` has just answered 101, and `unread` is what came after that answer. Each write is one
// binary message, and reads ignore the bounds between messages.
StreamPtr OverWebSocket(StreamPtr transport, std::string unread);

}  // namespace heliostat
