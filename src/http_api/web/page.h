#pragma once

#include <memory>
#include <string>

#include "base/async/semaphore.h"
#include "client/local_launch.h"
#include "http_api/web/dashboards.h"
#include "http_api/web/downloads.h"
#include "http_api/web/watched_lists.h"

namespace heliostat {

// Serves the web page: its files, and the routes under /page/ that they call. Those routes are the
// page's own, and may change in any release.
class WebPage {
 public:
  struct Options {
    std::string target_name;
    std::string auth;  // Is "token", "kubernetes" or "none", as with `serve --auth`.
    // Whether the callers may act as this process's user: ship this machine's folders, pass on its
    // variables, and open its loopback ports. A team's callers may not.
    bool is_personal = false;
    LaunchOptions launch;
  };

  WebPage(EventLoop& loop, Options chosen)
      : options(std::move(chosen)), lists(loop), downloads(loop), comparisons(loop, 1) {}

  // Whether the page answers this path.
  static bool Serves(std::string_view path);
  // Whether the path takes no token: it is one of the page's files, which tell nothing about
  // anyone's jobs, or a download, whose address is a secret.
  static bool IsOpen(std::string_view path);

  // Whether the request asks to change an object.
  static bool IsChange(const HttpRequest& request);

  // Answers a request for an open path.
  Task<> HandleOpen(Exchange& exchange);
  // Answers any other request, with the rights of `caller`.
  Task<HttpResponse> Answer(const HttpRequest& request, std::shared_ptr<Target> caller);

  const Options options;
  WatchedLists lists;
  Downloads downloads;
  Dashboards dashboards;
  Semaphore comparisons;  // Each holds the code of two runs in memory.
};

}  // namespace heliostat
