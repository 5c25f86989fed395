#include "local/supervisor/supervisor.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <csignal>

#include "base/json_text.h"
#include "base/log.h"
#include "base/process.h"
#include "local/supervisor/namespaces.h"
#include "local/supervisor/pod_runner.h"
#include "net/socket.h"

namespace heliostat {
namespace {

constexpr int kListenerNumber = 3;

class Supervisor {
 public:
  Supervisor(IoLoop& loop, const PodFolder& folder, const PodRecipe& recipe,
             Result<Isolation> isolation)
      : loop_(loop),
        folder_(folder),
        listener_(loop, Fd(kListenerNumber)),
        changed_(loop),
        runner_(loop, folder, recipe, std::move(isolation), [this] { Publish(); }) {}

  Task<> Run() {
    loop_.OnSignals({SIGTERM, SIGINT, SIGCHLD}, [this](int number) {
      number == SIGCHLD ? runner_.OnChildExit() : runner_.Stop();
    });
    tasks_.Spawn(AcceptAll());
    co_await runner_.Run();
  }

 private:
  void Publish() {
    std::string status = WriteJson(runner_.Status());
    if (status == published_) return;
    if (const Result<> written = ReplaceFile(folder_.status(), status); !written) {
      LogWarning("{}", written.error().message);
      retry_ = loop_.After(1s, [this] { Publish(); });
      return;
    }
    published_ = std::move(status);
    changed_.Notify();
  }

  Task<> AcceptAll() {
    while (true) tasks_.Spawn(Answer(Descriptor(loop_, co_await Accept(loop_, listener_))));
  }

  Task<> Answer(Descriptor client) {
    const std::string request = (co_await ReceiveParcel(client)).value_or(Parcel()).text;
    if (request == supervisor::kStop) runner_.Stop();
    if (request == supervisor::kSocket) {
      if (const Result<Fd> socket = NewSocket(AF_INET))
        std::ignore = SendParcel(client.fd(), "!", {socket->get()});
    }
    while (request == supervisor::kWatch && SendParcel(client.fd(), "!")) co_await changed_.Wait();
  }

  IoLoop& loop_;
  const PodFolder& folder_;
  Descriptor listener_;
  std::string published_;
  Signal changed_;
  Timer retry_;
  PodRunner runner_;
  TaskGroup tasks_;
};

}  // namespace

Result<> SpawnSupervisor(const PodFolder& folder, const std::string& path) {
  TRY(MakeDirectories(folder.logs()));
  TRY_ASSIGN(const Fd listener, ListenUnix(folder.socket()));
  TRY(Spawn({.argv = {"heliostat", "internal", "pod", folder.root()},
             .environment = StringMap{{"PATH", ToolPath(path)}},
             .descriptors = {{2, 2}, {kListenerNumber, listener.get()}},
             .program = kThisProgram,
             .new_session = true}));
  return {};
}

Result<> RunSupervisor(const PodFolder& folder) {
  fcntl(kListenerNumber, F_SETFD, FD_CLOEXEC);
  TRY_ASSIGN(const PodRecipe recipe, PodRecipe::Load(folder.recipe()));
  // Before the loop, because only a process with one thread may change its namespaces.
  Result<Isolation> isolation = Isolate(recipe);
  umask(recipe.umask);
  IoLoop loop;
  Supervisor supervisor(loop, folder, recipe, std::move(isolation));
  loop.Run(supervisor.Run());
  // Here rather than in the service, which a large tree would hold up.
  ReleaseMemoryFolders(recipe);
  return RemoveTree(folder.files());
}

}  // namespace heliostat
