#pragma once

#include <string>

#include "net/io_loop.h"

namespace heliostat {

// Opens `url` with $BROWSER, or with xdg-open if there is a display, and otherwise does nothing.
// The URL may hold a token. Every user can read a command line, so the browser is given another
// address, which for a minute redirects this user alone.
Async<> OpenInBrowser(IoLoop& loop, std::string url);

}  // namespace heliostat
