#include "backends/local/supervisor/supervisor.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <csignal>

#include "backends/local/supervisor/exec.h"
#include "backends/local/supervisor/keeper.h"
#include "backends/local/supervisor/namespaces.h"
#include "backends/local/supervisor/pod_runner.h"
#include "base/json/text.h"
#include "base/log.h"
#include "base/os/process.h"
#include "net/socket.h"

namespace heliostat {
namespace {

class Supervisor {
 public:
  Supervisor(IoLoop& loop, const PodFolder& folder, const PodRecipe& recipe,
             Result<Namespaces> namespaces)
      : loop_(loop),
        folder_(folder),
        listener_(loop, Fd(kInheritedFd)),
        changed_(loop),
        runner_(loop, folder, recipe, std::move(namespaces), [this] { Publish(); }) {}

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
    UnixMessage message = (co_await ReceiveUnixMessage(client)).value_or(UnixMessage());
    const std::string& request = message.text;
    if (request == supervisor::kExec)
      co_await AnswerExec(loop_, runner_, client, std::move(message.descriptors));
    if (request == supervisor::kStop) runner_.Stop();
    if (request == supervisor::kSocket) {
      if (const Result<Fd> socket = NewSocket(AF_INET))
        std::ignore = SendUnixMessage(client.fd(), "!", {socket->get()});
    }
    while (request == supervisor::kWatch && SendUnixMessage(client.fd(), "!"))
      co_await changed_.Wait();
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
             .descriptors = {{2, 2}, {kInheritedFd, listener.get()}},
             .program = ThisProgram(),
             .new_session = true}));
  return {};
}

Result<> RunSupervisor(const PodFolder& folder) {
  fcntl(kInheritedFd, F_SETFD, FD_CLOEXEC);
  TRY_ASSIGN(const PodRecipe recipe, PodRecipe::Load(folder.recipe()));
  // Enter namespaces before creating the loop, because only a single-threaded process may do so.
  const bool is_isolated = recipe.isolation == Isolation::kNamespaces;
  Result<Namespaces> namespaces = is_isolated ? EnterNamespaces(recipe) : Namespaces();
  AdoptOrphans();
  umask(recipe.umask);
  IoLoop loop;
  Supervisor supervisor(loop, folder, recipe, std::move(namespaces));
  loop.Run(supervisor.Run());
  if (is_isolated) {
    ReleaseMemoryFolders(recipe);
  } else {
    KillDescendants();  // Hooks, or a keeper that was killed, may have left processes.
  }
  // Remove the files here, because a large tree would block the service's event loop.
  return RemoveTree(folder.files());
}

Result<Fd> SendToSupervisor(const PodFolder& folder, std::string_view request) {
  TRY_ASSIGN(Fd connection, ConnectUnix(folder.socket()));
  TRY(SendUnixMessage(connection.get(), request));
  return connection;
}

// Only a process inside the pod's network can make a socket there.
Async<Fd> OpenSocketInPod(IoLoop& loop, PodFolder folder) {
  CO_TRY_ASSIGN(Fd connection, SendToSupervisor(folder, supervisor::kSocket));
  Descriptor supervisor(loop, std::move(connection));
  CO_TRY_ASSIGN(UnixMessage reply, co_await ReceiveUnixMessage(supervisor));
  if (reply.descriptors.empty())
    co_return Fail(Code::kUnavailable, "the pod's supervisor process returned no socket");
  co_return std::move(reply.descriptors[0]);
}

}  // namespace heliostat
