#include "daemons/operator/operator.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <list>
#include <set>

#include "backends/kube/kube_backend.h"
#include "backends/kube/leader_election.h"
#include "base/cleanup.h"
#include "base/encoding.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/log.h"
#include "base/os/file_watch.h"
#include "base/os/process.h"
#include "base/version.h"
#include "daemons/operator/discovery.h"
#include "daemons/operator/event_recorder.h"
#include "daemons/operator/metrics.h"
#include "daemons/operator/object_metrics.h"
#include "daemons/operator/volume.h"
#include "daemons/operator/webhook.h"
#include "engine/engine.h"
#include "net/http/server.h"
#include "net/listen_address.h"
#include "net/socket.h"
#include "notify/sender.h"
#include "store/rest.h"

namespace heliostat {
namespace {

// An empty result stands for all namespaces.
Strings NamespacesOf(const OperatorOptions& options) {
  std::set<std::string> namespaces;
  for (const std::string& ns : Split(options.watch_namespaces, ',')) namespaces.emplace(Trim(ns));
  return {namespaces.begin(), namespaces.end()};
}

KubeBackend::Options BackendOptions(const OperatorOptions& options) {
  return {.rate = options.requests_per_second.transform(
              [&](double per_second) { return RateLimit(per_second, options.burst); }),
          .use_proxy = options.use_proxy,
          .cluster_domain = options.settings.cluster_domain};
}

// An emptyDir shares its node's disk, which the kubelet guards by evicting pods.
Retention RetentionOf(const OperatorOptions& options) {
  Retention retention = options.retention;
  if (!options.history_is_temporary) return retention;
  for (int64_t* share : {&retention.bytes, &retention.code_bytes, &retention.output_bytes})
    *share = std::min(*share, int64_t{1} << 30U);
  return retention;
}

// In a pod, the host name is the pod's name.
std::string HostName() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

class Operator {
 public:
  Operator(IoLoop& loop, ApiConnection& connection, const OperatorOptions& flags,
           const OperatorOptions& options, std::string own_ns)
      : loop_(loop),
        flags_(flags),
        options_(options),
        own_ns_(std::move(own_ns)),
        connection_(connection),
        backend_(loop, connection, BackendOptions(options)),
        lease_store_(connection),
        election_(
            loop, lease_store_,
            {options.lease_namespace.empty() ? own_ns_ : options.lease_namespace, kOperatorLease},
            identity_),
        events_(loop, backend_.store(), identity_),
        sender_(loop),
        terminated_(loop) {
    sender_.Configure(options.notifications);
  }

  Async<> Run() {
    loop_.OnSignals({SIGTERM, SIGINT}, [this](int) { terminated_.Notify(); });
    for (const std::string& address : std::set{options_.metrics_address, options_.probe_address})
      CO_TRY(
          Listen(address, {.handle = [this](Exchange& exchange) { return AnswerProbe(exchange); },
                           .max_body_bytes = 0}));
    LogInfo("Heliostat {} (commit {}) started as {}", kVersion, Commit(), identity_);
    if (options_.history_folder.empty()) {
      LogInfo(
          "there is no --history-dir, so a job's record and log are lost when the job is deleted, "
          "and no code can be shipped");
    } else {
      if (options_.history_is_temporary) {
        LogInfo(
            "history and shipped code are in an emptyDir, and are lost with this pod; the chart's "
            "historyStorage=claim keeps them");
      }
      CO_TRY(Listen(options_.history_address, CallerOptions()));
    }
    std::optional<FileWatch> config_watch;
    if (!flags_.config_file.empty())
      config_watch.emplace(loop_, flags_.config_file, [this] { Reconfigure(); });
    std::optional<Fd> webhook_listener;
    if (options_.serves_webhooks || !options_.webhook_configuration.empty()) {
      CO_TRY_ASSIGN(webhook_listener, Bind(options_.webhook_address));
    }
    TaskGroup work;
    work.Spawn(Work(std::move(webhook_listener)));
    co_await terminated_.Wait();
    work.Cancel();
    co_await election_.Release();
    co_return {};
  }

 private:
  void Reconfigure() {
    Result<OperatorOptions> edited = flags_.Resolve(CurrentEnvironment());
    if (!edited) {
      LogWarning("{}; keeping the last good settings", edited.error().message);
      return;
    }
    discovery_.ApplyTo(*edited);
    // The scheduler decides which kinds are watched, and so cannot change now.
    edited->settings.batch_scheduler = options_.settings.batch_scheduler;
    options_.settings = edited->settings;
    options_.retention = edited->retention;
    options_.object_metrics = edited->object_metrics;
    sender_.Configure(edited->notifications);
    if (engine_) engine_->Reconfigure(options_.settings);
    if (volume_) volume_->Retain(RetentionOf(options_));
    LogInfo("applied {}", flags_.config_file);
    if (const Strings names = options_.NeedingRestart(*edited); !names.empty()) {
      LogWarning("{}: a change to {} needs a restart", flags_.config_file, Join(names, ", "));
    }
  }

  static Result<Fd> Bind(const std::string& address) {
    const std::optional<ListenAddress> parsed = ListenAddress::Parse(address);
    if (!parsed) return Fail(Code::kInvalid, "\"{}\" is not an address such as :8080", address);
    return ListenTcp(parsed->host, parsed->port);
  }

  Result<> Listen(const std::string& address, HttpServer::Options options) {
    if (address == "0" || address.empty()) return {};
    TRY_ASSIGN(Fd listener, Bind(address));
    servers_.emplace_back(loop_, std::move(listener), std::move(options));
    return {};
  }

  HttpServer::Options CallerOptions() const {
    const HttpResponse standing_by =
        ErrorResponse({Code::kUnavailable, "this replica of the operator is not the leader"});
    HttpServer::Options options{.max_body_bytes = kLargestRayRequest};
    options.screen = [this, standing_by](const HttpRequest& request) {
      return volume_ ? volume_->Screen(request) : standing_by;
    };
    options.handle = [this, standing_by](Exchange& exchange) -> Task<> {
      const std::shared_ptr<OperatorVolume> volume = volume_;  // Outlives a loss of the Lease.
      const JobFinder find = [this](Kind kind, const Key& key) -> Result<Object> {
        if (!engine_ || !engine_->cache().Serves(kind, key.ns))
          return Fail(Code::kUnavailable, "the operator is still starting");
        return engine_->cache().Find(kind, key);
      };
      co_await (volume ? volume->Answer(find, exchange) : exchange.Respond(standing_by));
    };
    return options;
  }

  Task<> AnswerScrape(Exchange& exchange) const {
    HttpResponse response = RenderMetrics(engine_.get(), backend_);
    if (engine_ && options_.object_metrics)
      response.body += co_await RenderObjectMetrics(loop_, engine_->cache());
    co_await exchange.Respond(std::move(response));
  }

  Task<> AnswerProbe(Exchange& exchange) const {
    const std::string_view path = Cut(exchange.request().target, "?").before;
    if (path == "/metrics") return AnswerScrape(exchange);
    if (path == "/readyz" && engine_ && !engine_->cache().serves_any())
      return exchange.RespondText(503, "still listing\n");
    return path == "/healthz" || path == "/readyz" ? exchange.RespondText(200, "ok\n")
                                                   : exchange.RespondText(404, "not found\n");
  }

  // The operator waits for an answer, since a guess could give it the wrong kind of object to
  // create.
  Task<Discovery> AwaitDiscovery() {
    for (int64_t failures = 1;; ++failures) {
      Result<Discovery> discovery = co_await Discovery::Read(connection_, own_ns_);
      if (discovery) co_return *std::move(discovery);
      if (failures == 1) LogWarning("waiting for the API server: {}", discovery.error().message);
      co_await loop_.Sleep(Backoff(failures, 100ms, 2s));
    }
  }

  Task<> Work(std::optional<Fd> webhook_listener) {
    discovery_ = co_await AwaitDiscovery();
    discovery_.ApplyTo(options_);
    for (const std::string& notice : options_.notices) LogInfo("{}", notice);
    if (webhook_listener)
      webhook_.emplace(loop_, lease_store_, options_, *std::move(webhook_listener));
    while (true) {
      if (options_.leader_election) co_await election_.Acquire();
      LogInfo("leading");
      co_await Race(loop_, options_.leader_election ? election_.Hold() : Forever(), Lead());
      LogWarning("the Lease could not be renewed; standing by");
    }
  }

  Task<> Lead() {
    if (!options_.history_folder.empty()) {
      volume_ = std::make_shared<OperatorVolume>(loop_, options_.history_folder, backend_.store(),
                                                 Key{own_ns_, HostName()},
                                                 options_.settings.cluster_domain);
      volume_->Retain(RetentionOf(options_));
    }
    engine_ = std::make_unique<Engine>(
        loop_, backend_,
        Engine::Options{.settings = options_.settings,
                        .namespaces = NamespacesOf(options_),
                        .archive = volume_ ? &volume_->archive() : nullptr,
                        .record = [this](const Event& event) { events_.Record(event); },
                        .notify = std::bind_front(&NotificationSender::Deliver, &sender_)});
    const Cleanup stop([this] {
      engine_.reset();
      volume_.reset();
    });
    co_await Forever();
  }

  Task<> Forever() { co_await Signal(loop_).Wait(); }

  IoLoop& loop_;
  const OperatorOptions& flags_;
  OperatorOptions options_;
  std::string own_ns_;
  std::string identity_ = Format("{}_{}", HostName(), Hex(RandomBytes(8)));
  ApiConnection& connection_;
  Discovery discovery_;
  KubeBackend backend_;
  RestStore lease_store_;  // Not rate limited, so that a busy leader keeps its Lease.
  LeaderElection election_;
  EventRecorder events_;
  NotificationSender sender_;
  std::shared_ptr<OperatorVolume> volume_;
  std::unique_ptr<Engine> engine_;
  Signal terminated_;
  std::list<HttpServer> servers_;
  std::optional<Webhook> webhook_;
};

void DescribePlan(Kind kind, const Object& object, const Plan& plan, Strings& lines) {
  const auto add = [&](const std::string& text) {
    lines.push_back(Format("{} {}/{}: {}", NameOf(kind), object.ns(), object.name(), text));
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

Async<> RunOperator(IoLoop& loop, ApiConnection& connection, const OperatorOptions& flags,
                    const std::string& own_ns) {
  CO_TRY_ASSIGN(const OperatorOptions options, flags.Resolve(CurrentEnvironment()));
  Operator running(loop, connection, flags, options, own_ns);
  co_return co_await running.Run();
}

Async<Strings> PreviewOperator(IoLoop& loop, ApiConnection& connection, OperatorOptions options,
                               std::string own_ns) {
  CO_TRY_ASSIGN(const Discovery discovery, co_await Discovery::Read(connection, std::move(own_ns)));
  discovery.ApplyTo(options);
  KubeBackend backend(loop, connection, BackendOptions(options));
  const auto ignore = [](const Controller&, const Key&) {};
  const Cache cache(loop, backend.store(), NamespacesOf(options), options.settings, ignore, ignore);
  while (!cache.synced()) {
    if (cache.is_stuck())
      co_return Fail(Code::kUnavailable, "cannot list what the operator would watch");
    co_await loop.Sleep(20ms);
  }
  Strings lines;
  for (const Controller* controller : cache.controllers()) {
    for (const CachedObject& cached : cache.ListCached(controller->kind)) {
      const Object object = cached.Read();
      DescribePlan(controller->kind, object,
                   controller->plan(cache.WorldOf(object), options.settings), lines);
    }
  }
  co_return lines;
}

}  // namespace heliostat
