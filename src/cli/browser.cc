#include "cli/browser.h"

#include "base/os/process.h"
#include "net/http/server.h"
#include "net/peer.h"
#include "net/socket.h"

namespace heliostat {
namespace {

std::string FindBrowser() {
  if (const std::string chosen = GetEnv("BROWSER"); !chosen.empty()) return chosen;
  const bool has_display = !GetEnv("DISPLAY").empty() || !GetEnv("WAYLAND_DISPLAY").empty();
  return has_display ? FindProgram("xdg-open", GetEnv("PATH")).value_or("") : "";
}

}  // namespace

Async<> OpenInBrowser(IoLoop& loop, std::string url) {
  const std::string browser = FindBrowser();
  if (browser.empty()) co_return {};
  CO_TRY_ASSIGN(Fd listener, ListenTcp("127.0.0.1", 0));
  const std::string entry = Format("http://127.0.0.1:{}/", LocalPort(listener));
  const auto redirect = [&](Exchange& exchange) {
    return exchange.Respond({303, {{"Location", url}, {"Cache-Control", "no-store"}}});
  };
  const HttpServer server(loop, std::move(listener), {.handle = redirect, .admit = PeerIsThisUser});
  CO_TRY_ASSIGN(const pid_t child, Spawn({.argv = {browser, entry}, .new_session = true}));
  co_await loop.Sleep(1min);
  std::ignore = PollExit(child);
  co_return {};
}

}  // namespace heliostat
