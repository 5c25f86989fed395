// The page's files, which the build bundles from web/ and puts inside the program.
#pragma once

#include <string_view>

#include "net/http/http.h"

namespace heliostat {

bool IsPageFile(std::string_view path);
// `path` must be that of a file. `asked` are the request's headers.
HttpResponse PageFileResponse(std::string_view path, const Headers& asked);

// Adds the content security policy, and forbids framing, sniffing and caching.
void AddPageHeaders(Headers& headers);

}  // namespace heliostat
