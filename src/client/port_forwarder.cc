#include "client/port_forwarder.h"

#include <algorithm>

#include "api/core/name_rules.h"
#include "api/core/pod.h"
#include "api/job/status.h"
#include "backends/local/pod_entry.h"
#include "base/async/signal.h"
#include "client/pods.h"
#include "net/peer.h"
#include "net/socket.h"

namespace heliostat {
namespace {

Result<int> RemotePortOf(const Object& pod, const std::string& remote) {
  Strings names;
  for (const JsonView container : AllContainers(pod["spec"])) {
    if (const std::optional<int> port = ResolvePort(Json(remote), container)) return *port;
    for (const JsonView port : container["ports"].Items()) {
      if (port["name"].exists()) names.push_back(port["name"].Text());
    }
  }
  return Fail(Code::kNotFound, "pod {} declares no port named \"{}\"{}", pod.name(), remote,
              names.empty() ? "" : "; it has " + Join(names, ", "));
}

// Copies each way until the server closes, since a client may close its half and await an answer.
Async<> RelayUntilServerCloses(Stream& client, Stream& server, EventLoop& loop) {
  Result<> outcome;
  const auto send = [&]() -> Task<> {
    Result<std::string> bytes = co_await client.Read();
    while (bytes && !bytes->empty() && co_await server.Write(*bytes))
      bytes = co_await client.Read();
    if (!bytes || (bytes->empty() && !co_await server.CloseWrite())) co_return;
    co_await Signal(loop).Wait();
  };
  const auto receive = [&]() -> Task<> {
    for (bool is_first = true;; is_first = false) {
      const Result<std::string> bytes = co_await server.Read();
      // Kubernetes reports a port that nothing listens on as the failure of the first read.
      if (!bytes && is_first) outcome = Failure(bytes.error());
      if (!bytes || bytes->empty() || !co_await client.Write(*bytes)) co_return;
    }
  };
  co_await Race(loop, send(), receive());
  co_return outcome;
}

}  // namespace

Result<PortPair> PortPair::Parse(std::string_view text) {
  const Halves halves = Cut(text, ":");
  PortPair pair{.remote = std::string(halves.found ? halves.after : text)};
  const std::optional<int64_t> local = halves.before.empty() ? 0 : ParseInt(halves.before);
  const std::optional<int64_t> remote = ParseInt(pair.remote);
  if ((halves.found && (!local || *local < 0 || *local > 65535)) ||
      (remote ? *remote < 1 || *remote > 65535 : CheckDnsLabel(pair.remote).has_value())) {
    return Fail(Code::kInvalid,
                "\"{}\" is not [LOCAL:]REMOTE, where each is a port from 1 to 65535, and REMOTE "
                "may also be a port's name",
                text);
  }
  if (halves.found) pair.local = static_cast<int>(local.value_or(0));
  return pair;
}

Async<std::vector<PortForwarder::Forward>> PortForwarder::Start(std::vector<PortPair> pairs) {
  CO_TRY_ASSIGN(pod_, co_await FindPod(target_, found_, wanted_pod_));
  if (!IsRunning(pod_))
    co_return Fail(Code::kUnavailable, "pod {} is not running; it is {}", pod_.name(),
                   PodStatusWord(pod_));
  std::vector<Forward> forwards;
  for (const PortPair& pair : pairs) {
    CO_TRY_ASSIGN(const int remote, RemotePortOf(pod_, pair.remote));
    forwards.push_back({pair.local.value_or(remote), remote});
  }
  CO_TRY(CheckForLoop(forwards));
  std::vector<Fd> listeners;
  for (Forward& forward : forwards) {
    Result<Fd> listener = ListenTcp("127.0.0.1", forward.local);
    if (!listener)
      co_return Fail(listener.error().code, "{}; `:{}` takes any free port",
                     listener.error().message, forward.remote);
    forward.local = LocalPort(*listener);
    listeners.push_back(*std::move(listener));
  }
  for (size_t at = 0; at < forwards.size(); ++at)
    tasks_.Spawn(
        AcceptAll(Descriptor(target_.loop(), std::move(listeners[at])), forwards[at].remote));
  co_return forwards;
}

// Under isolation `none`, a pod's ports are this machine's, so we could forward to ourselves.
Result<> PortForwarder::CheckForLoop(const std::vector<Forward>& forwards) const {
  if (!target_.is_local()) return {};
  TRY_ASSIGN(const Home home, Home::Open());
  for (const Forward& forward : forwards) {
    const std::optional<int> port =
        MachinePortOf(PodFolder(home.pods() / pod_.uid()), forward.remote);
    if (!port || std::ranges::count(forwards, *port, &Forward::local) == 0) continue;
    return Fail(Code::kInvalid,
                "under isolation none, the pod's port {} is 127.0.0.1:{} already; connect to that, "
                "or forward another local port",
                forward.remote, *port);
  }
  return {};
}

Async<> PortForwarder::FollowPod() {
  while (true) {
    co_await target_.loop().Sleep(2s);
    const Result<Object> latest = co_await target_.Get(found_.kind, found_.object.name());
    if (FailedWith(latest, Code::kNotFound)) CO_TRY(latest);
    if (!latest) continue;
    const Result<Object> same = co_await target_.Get(Kind::kPod, pod_.name());
    if (same && same->uid() == pod_.uid() && IsRunning(*same) && !same->is_deleting() &&
        found_.kind != Kind::kRayService)
      continue;
    const Result<Object> pod = co_await FindPod(target_, {found_.kind, *latest}, wanted_pod_);
    if (FailedWith(pod, Code::kNotFound) && found_.kind == Kind::kRayJob &&
        IsFinal(JobStatus::StateOf((*latest)["status"])))
      CO_TRY(pod);
    if (!pod || pod->uid() == pod_.uid()) continue;
    pod_ = *pod;
    target_.listener().Notice("new connections go to pod {}", pod_.name());
  }
}

Task<> PortForwarder::AcceptAll(Descriptor listener, int remote) {
  while (true) tasks_.Spawn(ServeClient(co_await Accept(target_.loop(), listener), remote));
}

Task<> PortForwarder::ServeClient(Fd client, int remote) {
  if (!PeerIsThisUser(client)) {
    target_.listener().Notice(
        "refused a connection that came from another user, or had already closed");
    co_return;
  }
  const StreamPtr stream = OpenStream(target_.loop(), std::move(client));
  const std::string name = pod_.name();
  const Result<StreamPtr> server = co_await Connect(remote);
  Result<> relayed;
  if (server) {
    relayed = co_await RelayUntilServerCloses(*stream, **server, target_.loop());
  } else {
    relayed = Failure(server.error());
  }
  if (!relayed)
    target_.listener().Notice("port {} of pod {}: {}", remote, name, relayed.error().message);
}

Async<StreamPtr> PortForwarder::Connect(int remote) {
  if (!target_.is_local()) co_return co_await target_.connection().ForwardPort(pod_.key(), remote);
  CO_TRY_ASSIGN(const Home home, Home::Open());
  co_return co_await ConnectInLocalPod(target_.loop(), PodFolder(home.pods() / pod_.uid()), remote);
}

}  // namespace heliostat
