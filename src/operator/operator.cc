#include "operator/operator.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <list>
#include <set>

#include "base/cleanup.h"
#include "base/encoding.h"
#include "base/json_text.h"
#include "base/log.h"
#include "base/merge_patch.h"
#include "base/version.h"
#include "engine/engine.h"
#include "engine/reconciler.h"
#include "kube/kube_backend.h"
#include "kube/leader_election.h"
#include "net/http_server.h"
#include "net/socket.h"
#include "operator/event_recorder.h"
#include "operator/metrics.h"

namespace heliostat {
namespace {

// None stands for all.
Strings SpacesOf(const OperatorOptions& options) {
  std::set<std::string> spaces;
  for (const std::string& space : Split(options.watch_namespaces, ',')) spaces.emplace(Trim(space));
  return {spaces.begin(), spaces.end()};
}

KubeBackend::Options BackendOptions(const OperatorOptions& options) {
  return {.rate = RateLimit(options.requests_per_second, options.burst),
          .use_proxy = options.use_proxy};
}

std::string Identity() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return Format("{}_{}", host.data(), Hex(RandomBytes(8)));
}

Task<Strings> FindRayServices(ObjectStore& store, Strings spaces) {
  Strings found;
  for (const std::string& space : spaces.empty() ? Strings{""} : spaces) {
    std::ignore = co_await store.List({Kind::kRayService, space}, [&](const Object& service) {
      found.push_back(
          Format("RayService {}/{} is not supported yet: its clusters are kept up, but it is not "
                 "served or upgraded",
                 service.space(), service.name()));
    });
  }
  co_return found;
}

class Operator {
 public:
  Operator(IoLoop& loop, ApiConnection& connection, const OperatorOptions& options)
      : loop_(loop),
        options_(options),
        backend_(loop, connection, BackendOptions(options)),
        lease_store_(loop, connection),
        election_(loop, lease_store_, {options.lease_namespace, "ray-operator-leader"}, identity_),
        events_(loop, backend_.store(), identity_),
        terminated_(loop) {}

  Async<> Run() {
    loop_.OnSignals({SIGTERM, SIGINT}, [this](int) { terminated_.Notify(); });
    for (const std::string& address : std::set{options_.metrics_address, options_.probe_address})
      CO_TRY(Listen(address));
    LogInfo("Heliostat {} started as {}", kVersion, identity_);
    TaskGroup work;
    work.Spawn(Contend());
    co_await terminated_.Wait();
    work.Cancel();
    co_await election_.Release();
    co_return {};
  }

 private:
  Result<> Listen(const std::string& address) {
    if (address == "0" || address.empty()) return {};
    const size_t colon = address.rfind(':');
    const int64_t port =
        colon == std::string::npos ? -1 : ParseInt(address.substr(colon + 1)).value_or(-1);
    if (port < 0 || port > 65535)
      return Fail(Code::kInvalid, "\"{}\" is not an address such as :8080", address);
    std::string host = address.substr(0, colon);
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    TRY_ASSIGN(Fd listener,
               ListenTcp(host == "localhost" ? "127.0.0.1" : host, static_cast<int>(port)));
    servers_.emplace_back(
        loop_, std::move(listener),
        HttpServer::Options{.handle = [this](Exchange& exchange) { return Answer(exchange); },
                            .max_body_bytes = 0});
    return {};
  }

  Task<> Answer(Exchange& exchange) const {
    const std::string_view path = Cut(exchange.request().target, "?").before;
    if (path == "/metrics") {
      return exchange.Respond({200,
                               {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
                               RenderMetrics(engine_.get(), backend_, options_.object_metrics)});
    }
    if (path == "/readyz" && engine_ && !engine_->cache().synced())
      return exchange.RespondText(503, "still listing\n");
    return path == "/healthz" || path == "/readyz" ? exchange.RespondText(200, "ok\n")
                                                   : exchange.RespondText(404, "not found\n");
  }

  Task<> Contend() {
    while (true) {
      if (options_.leader_election) co_await election_.Acquire();
      LogInfo("leading");
      co_await Race(loop_, options_.leader_election ? election_.Hold() : Forever(), Lead());
      LogWarning("the Lease could not be renewed; standing by");
    }
  }

  Task<> Lead() {
    engine_ = std::make_unique<Engine>(
        loop_, backend_,
        Engine::Options{.settings = options_.settings,
                        .spaces = SpacesOf(options_),
                        .record = [this](const Event& event) { events_.Record(event); }});
    const Cleanup stop([this] { engine_.reset(); });
    for (const std::string& warning :
         co_await FindRayServices(backend_.store(), SpacesOf(options_)))
      LogWarning("{}", warning);
    co_await Forever();
  }

  Task<> Forever() { co_await Signal(loop_).Wait(); }

  IoLoop& loop_;
  const OperatorOptions& options_;
  std::string identity_ = Identity();
  KubeBackend backend_;
  RestStore lease_store_;  // Not rate limited, so that a busy leader keeps its Lease.
  LeaderElection election_;
  EventRecorder events_;
  std::unique_ptr<Engine> engine_;
  Signal terminated_;
  std::list<HttpServer> servers_;
};

void DescribePlan(Kind kind, const Object& object, const Plan& plan, Strings& lines) {
  const auto add = [&](const std::string& text) {
    lines.push_back(Format("{} {}/{}: {}", NameOf(kind), object.space(), object.name(), text));
  };
  for (const Warning& warning : plan.warnings) add("warn: " + warning.message);
  if (!plan.metadata.is_null()) add("update its metadata: " + WriteJson(plan.metadata));
  Strings fields;
  for (const auto& change :
       plan.status.is_null() ? JsonObject() : MergeDiff(object["status"], plan.status)) {
    fields.emplace_back(change.key());
  }
  if (!fields.empty()) add("update its status: " + Join(fields, ", "));
  for (const Action& action : plan.actions) add(action.ToString());
}

}  // namespace

Async<> RunOperator(IoLoop& loop, ApiConnection& connection, const OperatorOptions& options) {
  Operator running(loop, connection, options);
  co_return co_await running.Run();
}

Async<Strings> PreviewOperator(IoLoop& loop, ApiConnection& connection,
                               const OperatorOptions& options) {
  KubeBackend backend(loop, connection, BackendOptions(options));
  const Cache cache(loop, backend.store(), SpacesOf(options), options.settings.can,
                    [](Kind, const Key&) {});
  while (!cache.synced()) {
    if (!cache.last_complaint().empty())
      co_return Fail(Code::kUnavailable, "cannot list what the operator would watch");
    co_await loop.Sleep(20ms);
  }
  Strings lines = co_await FindRayServices(backend.store(), SpacesOf(options));
  for (const Kind kind : {Kind::kRayCluster, Kind::kRayJob}) {
    for (const Object& object : cache.All(kind)) {
      DescribePlan(kind, object, PlanFromCache(cache, options.settings, kind, object, loop.Now()),
                   lines);
    }
  }
  co_return lines;
}

}  // namespace heliostat
