#include <csignal>

#include "base/async/signal.h"
#include "cli/commands/commands.h"
#include "cli/object_command.h"
#include "cli/output/console.h"
#include "client/port_forwarder.h"

namespace heliostat {
namespace {

class PortForwardCommand : public ObjectCommand {
 public:
  PortForwardCommand()
      : ObjectCommand({Kind::kRayJob, Kind::kRayCluster, Kind::kRayService, Kind::kPod}) {}

  void Declare(Flags& flags) override {
    ObjectCommand::Declare(flags);
    flags.Add("--pod NAME", pod_,
              "Use this pod, or a pod of this worker group (default: the head)");
  }

  Result<> CheckUsage() override {
    for (const std::string& word : TakeWordsAfterName()) {
      TRY_ASSIGN(pairs_.emplace_back(), PortPair::Parse(word));
    }
    if (pairs_.empty())
      return Fail(Code::kInvalid,
                  "give a name and a port, as in `heliostat port-forward JOB 6006`");
    return ObjectCommand::CheckUsage();
  }

 private:
  Async<int> RunOn(Target& target, FoundObject found) override {
    PortForwarder forwarder(target, std::move(found), pod_);
    CO_TRY_ASSIGN(const auto forwards, co_await forwarder.Start(pairs_));
    const auto interrupted = std::make_shared<Signal>(target.loop());
    target.loop().OnSignals({SIGINT, SIGTERM}, [interrupted](int) { interrupted->Notify(); });
    for (const auto& [local, remote] : forwards)
      Print(Format("127.0.0.1:{} -> {}:{}\n", local, forwarder.pod().name(), remote));
    Say("forwarding until you press Ctrl-C");

    Result<> outcome;
    const auto follow = [&]() -> Task<> { outcome = co_await forwarder.FollowPod(); };
    const auto await_interrupt = [&]() -> Task<> { co_await interrupted->Wait(); };
    co_await Race(target.loop(), await_interrupt(), follow());
    CO_TRY(outcome);
    co_return 0;
  }

  std::string pod_;
  std::vector<PortPair> pairs_;
};

}  // namespace

SubcommandPtr MakePortForward() { return std::make_unique<PortForwardCommand>(); }

}  // namespace heliostat
