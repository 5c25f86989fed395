#include <csignal>

#include "base/encoding.h"
#include "cli/browser.h"
#include "cli/commands/commands.h"
#include "cli/flags.h"
#include "cli/output/console.h"
#include "http_api/gateway/gateway.h"
#include "net/socket.h"

namespace heliostat {
namespace {

class UiCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("--port", port_, "Listen on this local port (default: any free one)");
    flags.Add("--no-browser", no_browser_, "Print the address, and do not open a browser");
    AddFlags(flags, launch_);
    AddFlags(flags, target_options_);
  }

  Result<> CheckUsage() override {
    if (port_.value_or(0) > 65535) return Fail(Code::kInvalid, "--port must be at most 65535");
    if (target_options_.cluster.names_cluster() && launch_.any())
      return Fail(Code::kInvalid, "--python, --env and --isolation are for local pods");
    return {};
  }

  Async<int> Run(IoLoop& loop) override {
    CO_TRY_ASSIGN(std::shared_ptr<Target> target, Target::Open(loop, target_options_, Console()));
    CO_TRY_ASSIGN(Fd listener, ListenTcp("127.0.0.1", static_cast<int>(port_.value_or(0))));
    const std::string token = Hex(RandomBytes(16));
    const std::string url = Format("http://127.0.0.1:{}/#token={}", LocalPort(listener), token);
    const Gateway gateway(loop, std::move(listener),
                          {.token = token,
                           .target_for = [&](const std::string& /*token*/) { return target; },
                           .has_kuberay_routes = false,
                           .page = {.target_name = target_options_.cluster.Describe(),
                                    .auth = "token",
                                    .is_personal = true,
                                    .launch = launch_}});
    Signal ended(loop);
    loop.OnSignals({SIGINT, SIGTERM}, [&](int) { ended.Notify(); });
    Print(url + "\n");
    Say("the page is at that address until you press Ctrl-C");
    TaskGroup browser;
    if (!no_browser_) browser.Spawn(ShowInBrowser(loop, url));
    co_await ended.Wait();
    co_return 0;
  }

 private:
  static Task<> ShowInBrowser(IoLoop& loop, std::string url) {
    if (const Result<> opened = co_await OpenInBrowser(loop, std::move(url)); !opened)
      Say("cannot open a browser: {}", opened.error().message);
  }

  std::optional<int64_t> port_;
  bool no_browser_ = false;
  LaunchOptions launch_;
  TargetOptions target_options_;
};

}  // namespace

SubcommandPtr MakeUi() { return std::make_unique<UiCommand>(); }

}  // namespace heliostat
