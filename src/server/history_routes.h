#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "history/history.h"
#include "net/http_server.h"

namespace heliostat {

inline constexpr std::string_view kOwnRoutes = "/heliostat/v1";

// What a caller may read in one namespace.
struct Rights {
  bool jobs = false;
  bool logs = false;
};

// Answers these, under kOwnRoutes. The first may also leave the namespace out, and so cover all.
//   GET /namespaces/NS/jobs?limit=&labelSelector=   {items: [RayJob], more: bool}, the newest first
//   GET /namespaces/NS/jobs/NAME?uid=               {items: [record]}
//   GET /namespaces/NS/logs/UID/ATTEMPT?offset=     the next piece, which is empty at the end
Task<> ServeHistory(History& history, Exchange& exchange,
                    std::function<Async<Rights>(std::string space)> rights_in);

}  // namespace heliostat
