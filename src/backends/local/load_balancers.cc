#include "backends/local/load_balancers.h"

#include <sys/resource.h>

#include "api/core/pod.h"
#include "api/core/selector.h"
#include "api/labels.h"
#include "backends/local/supervisor/supervisor.h"
#include "base/json/text.h"
#include "base/log.h"
#include "base/os/process.h"
#include "net/relay.h"
#include "net/socket.h"

namespace heliostat {
namespace {

constexpr int kListenerFd = 3;
constexpr int kBalancerLockFd = 4;
constexpr Duration kBalancerCheckInterval = 1s;

bool NeedsLoadBalancer(const Object& service) {
  return service.controller().Is(Kind::kRayService) && !service.Label(label::kServe).empty();
}

// Tries the endpoints in turn, starting with a different one for each connection.
Async<StreamPtr> ConnectToEndpoint(IoLoop& loop, Path file, size_t turn) {
  CO_TRY_ASSIGN(const std::string text, ReadFile(file));
  CO_TRY_ASSIGN(const Json stored, ParseJson(text));
  const std::vector<JsonView> endpoints = JsonView(stored)["endpoints"].Items();
  for (size_t tries = 0; tries < endpoints.size(); ++tries) {
    const JsonView endpoint = endpoints[(turn + tries) % endpoints.size()];
    Result<Fd> socket = co_await OpenSocketInPod(loop, PodFolder(endpoint["folder"].Text()));
    if (!socket) continue;
    Result<StreamPtr> stream =
        co_await ConnectSocket(loop, *std::move(socket), endpoint["address"].Text(),
                               static_cast<int>(endpoint["port"].Int().value_or(0)));
    if (stream) co_return stream;
  }
  co_return Fail(Code::kUnavailable, "no endpoint accepts connections");
}

Task<> AwaitRemoval(EventLoop& loop, Path file) {
  while (Exists(file)) co_await loop.Sleep(kBalancerCheckInterval / 10);
}

}  // namespace

LoadBalancers::LoadBalancers(const Home& home, LocalStore& store, const PodHost& pods)
    : folder_(home.load_balancers()), store_(store), pods_(pods) {
  task_.Spawn(KeepCurrent());
}

Task<> LoadBalancers::KeepCurrent() {
  for (std::string last_warning;;) {
    std::set<Path> wanted;
    for (const auto& [key, service] : std::map(store_.All(Kind::kService))) {
      if (!NeedsLoadBalancer(service)) continue;
      const JsonView stored = service["status"]["loadBalancer"]["ingress"];
      JsonArray ports;
      for (const JsonView port : service["spec"]["ports"].Items()) {
        const Path folder = folder_ / Format("{}-{}", service.uid(), port["port"].ScalarText());
        wanted.insert(folder);
        const int64_t before =
            stored[0]["ports"][static_cast<int>(ports.size())]["port"].Int().value_or(0);
        const Result<int> chosen = Balance(service, port, static_cast<int>(before), folder);
        if (!chosen &&
            std::exchange(last_warning, chosen.error().message) != chosen.error().message)
          LogWarning("Service {}: {}", key.name, last_warning);
        ports.push_back(JsonObject{{"port", chosen.value_or(before)}, {"protocol", "TCP"}});
      }
      Json patch;
      MakeArray(At(patch, {"status", "loadBalancer", "ingress"}))
          .push_back(JsonObject{{"ip", "127.0.0.1"}, {"ports", std::move(ports)}});
      if (JsonView(patch)["status"]["loadBalancer"]["ingress"].json() != stored.json())
        std::ignore = co_await store_.PatchStatus(Kind::kService, key, std::move(patch));
    }
    for (const Path& folder : ListDirectory(folder_)) {
      if (!wanted.contains(folder)) std::ignore = RemoveTree(folder);
    }
    co_await store_.changed().Wait(wanted.empty() ? std::nullopt
                                                  : std::optional(kBalancerCheckInterval));
  }
}

Result<int> LoadBalancers::Balance(const Object& service, JsonView port, int stored_port,
                                   const Path& folder) {
  TRY(MakeDirectories(folder));
  const Path file = folder / "endpoints.json";
  if (const std::string text = WriteJson(EndpointsOf(service, port));
      ReadFile(file).value_or("") != text)
    TRY(ReplaceFile(file, text));
  // The process holds the lock for as long as it lives.
  const Result<Fd> lock = TryLockFile(folder / "lock", Lock::kExclusive);
  if (FailedWith(lock, Code::kConflict))
    return static_cast<int>(ParseInt(ReadFile(folder / "port").value_or("")).value_or(stored_port));
  if (!lock) return Failure(lock.error());
  TRY_ASSIGN(const Fd listener,
             ListenOnLoopback(stored_port != 0 ? stored_port
                                               : static_cast<int>(port["port"].Int().value_or(0))));
  TRY(ReplaceFile(folder / "port", std::to_string(LocalPort(listener))));
  TRY(Spawn({.argv = {"heliostat", "internal", "load-balancer", file},
             .environment = StringMap(),
             .descriptors = {{kListenerFd, listener.get()}, {kBalancerLockFd, lock->get()}},
             .program = ThisProgram(),
             .new_session = true}));
  return LocalPort(listener);
}

Json LoadBalancers::EndpointsOf(const Object& service, JsonView port) const {
  JsonArray endpoints;
  for (const auto& [key, pod] : store_.All(Kind::kPod)) {
    if (!Selects(service, pod) || !IsReady(pod)) continue;
    const std::optional<int> target = ResolvePort(
        port["targetPort"].exists() ? port["targetPort"] : port["port"], MainContainer(pod));
    if (!target) continue;
    endpoints.push_back(JsonObject{{"folder", pods_.FolderOf(pod).root().native()},
                                   {"address", pod["status"]["podIP"].Text()},
                                   {"port", pods_.LoopbackOf(key).Port(*target)}});
  }
  return JsonObject{{"endpoints", std::move(endpoints)}};
}

Result<> RunLoadBalancer(const Path& endpoints_file) {
  // Each connection takes two descriptors.
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  IoLoop loop;
  size_t turn = 0;
  const TcpRelay relay(
      loop, Fd(kListenerFd), [&] { return ConnectToEndpoint(loop, endpoints_file, turn++); },
      [](const std::string&) {});
  loop.Run(AwaitRemoval(loop, endpoints_file));
  return {};
}

}  // namespace heliostat
