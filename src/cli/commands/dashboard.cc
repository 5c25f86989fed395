#include <unistd.h>

#include <csignal>

#include "base/async/signal.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/client_relay.h"
#include "client/dashboard_relay.h"
#include "client/objects.h"
#include "net/socket.h"
#include "net/stream.h"

namespace heliostat {
namespace {

class DashboardCommand : public ObjectCommand {
 public:
  DashboardCommand() : ObjectCommand({Kind::kRayJob, Kind::kRayCluster, Kind::kRayService}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--client", for_client_,
              "Forward Ray Client's port instead, and print a ray:// address");
    flags.Add("--port", port_, "Listen on this local port (default: any free one)");
    flags.Add("--stop-with-stdin", stops_with_stdin_,
              "Exit when standard input closes, such as when the calling program dies");
  }

  Result<> CheckUsage() override {
    if (port_.value_or(0) > 65535) return Fail(Code::kInvalid, "--port must be at most 65535");
    return ObjectCommand::CheckUsage();
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    CO_TRY_ASSIGN(RayAccess ray, co_await Locate(target, found));
    CO_TRY_ASSIGN(Fd listener, ListenTcp("127.0.0.1", static_cast<int>(port_.value_or(0))));
    if (for_client_) {
      const ClientRelay relay(target, ray, std::move(listener));
      co_return co_await ServeUntilInterrupted(relay.Instructions(), "Ray Client's server", target,
                                               found, ray);
    }
    const DashboardRelay relay(target, ray, std::move(listener));
    co_return co_await ServeUntilInterrupted(relay.EntryUrl(), "the dashboard", target, found, ray);
  }

  // Prints `address`, and keeps `ray` current until Ctrl-C.
  Async<int> ServeUntilInterrupted(std::string address, std::string_view what, Target& target,
                                   FoundObject found, RayAccess& ray) const {
    bool interrupted = false;
    Signal woken(target.loop());
    const auto interrupt = [&](int /*signal*/) {
      interrupted = true;
      woken.Notify();
    };
    const auto await_end_of_input = [&]() -> Task<> {
      std::ignore = co_await ReadToEnd(*OpenStream(target.loop(), Fd(dup(STDIN_FILENO))), 0);
      interrupt(0);
    };
    target.loop().OnSignals({SIGINT, SIGTERM}, interrupt);
    TaskGroup input_reader;
    if (stops_with_stdin_) input_reader.Spawn(await_end_of_input());
    Print(address + "\n");
    Say("{} is at that address until you press Ctrl-C{}", what,
        for_client_ ? "" : "; Ray's own tools take it as RAY_ADDRESS, with RAY_AUTH_MODE=disabled");

    // After a retry, an upgrade or the loss of the head, Ray is in another pod.
    while (!interrupted && !co_await woken.Wait(2s)) {
      const Result<Object> latest = co_await target.Get(found.kind, found.object.name());
      if (FailedWith(latest, Code::kNotFound)) CO_TRY(latest);
      if (latest) ray = (co_await Locate(target, {found.kind, *latest})).value_or(ray);
    }
    co_return 0;
  }

  static Async<RayAccess> Locate(Target& target, FoundObject found) {
    CO_TRY_ASSIGN(const Object cluster, co_await ClusterOf(target, found.kind, found.object));
    co_return co_await FindRay(target, cluster);
  }

  std::optional<int64_t> port_;
  bool for_client_ = false;
  bool stops_with_stdin_ = false;
};

}  // namespace

SubcommandPtr MakeDashboard() { return std::make_unique<DashboardCommand>(); }

}  // namespace heliostat
