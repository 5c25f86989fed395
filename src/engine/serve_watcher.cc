#include "engine/serve_watcher.h"

#include "api/service/serve_config.h"
#include "base/async/semaphore.h"
#include "plan/cluster/startup_deaths.h"
#include "ray/serve.h"
#include "store/ray_access.h"

namespace heliostat {
namespace {

// Ray keeps a package that nothing uses for ten minutes. A deployment may have no replica for
// longer.
constexpr Duration kDeliveryInterval = 4min;
constexpr Duration kProbeLimit = 4s;
constexpr size_t kMostProbesAtOnce = 8;

// A message may hold a whole build log, and it goes into a status.
std::string MessageOf(JsonView subject) {
  constexpr size_t kKeptAtEachEnd = 2000;
  std::string text = PlainText(subject["message"].Text());
  if (text.size() <= 2 * kKeptAtEachEnd) return text;
  return ToValidUtf8(Format("{}\n...\n{}", text.substr(0, kKeptAtEachEnd),
                            text.substr(text.size() - kKeptAtEachEnd)));
}

ServeDeployment ReadDeployment(std::string_view name, JsonView details) {
  const auto count = [&](std::string_view state) {
    return std::ranges::count(details["replicas"].Items(), state,
                              [](JsonView replica) { return replica["state"].Text(); });
  };
  const JsonView options = details["deployment_config"]["ray_actor_options"];
  Json resources = options["resources"].json();
  for (const auto& [resource, option] :
       {std::pair{"CPU", "num_cpus"}, {"GPU", "num_gpus"}, {"memory", "memory"}}) {
    if (options[option].Number() > 0) At(resources, {resource}) = options[option].json();
  }
  return {.name = std::string(name),
          .status = details["status"].Text(),
          .message = MessageOf(details),
          .wanted = details["target_num_replicas"].Int().value_or(0),
          .running = count("RUNNING"),
          .stopping = count("STOPPING"),
          .is_autoscaling = details["status_trigger"].Text() == "AUTOSCALING",
          .resources = std::move(resources)};
}

std::vector<ServeApplication> ReadApplications(JsonView details) {
  std::vector<ServeApplication> applications;
  for (const auto& [name, fields] : details["applications"].Fields()) {
    ServeApplication& application =
        applications.emplace_back(std::string(name), fields["status"].Text(), MessageOf(fields));
    for (const auto& [deployment, own] : fields["deployments"].Fields())
      application.deployments.push_back(ReadDeployment(deployment, own));
  }
  return applications;
}

}  // namespace

ServeWatcher::ServeWatcher(EventLoop& loop, Backend& backend, ArchiveThread* archive,
                           const PollRate& poll_rate, Object owner, ServeGoal goal, Hooks hooks)
    : loop_(loop),
      backend_(backend),
      archive_(archive),
      poll_rate_(poll_rate),
      owner_(std::move(owner)),
      goal_(std::move(goal)),
      hooks_(std::move(hooks)),
      dashboard_(backend.Reach(goal_.dashboard)),
      client_(loop, *dashboard_),
      changed_at_(loop.Uptime()),
      goal_changed_(loop) {
  task_.Spawn(Run());
}

void ServeWatcher::Pursue(ServeGoal goal) {
  if (goal == goal_) return;
  goal_ = std::move(goal);
  changed_at_ = loop_.Uptime();
  goal_changed_.Notify();
}

Task<> ServeWatcher::Run() {
  while (true) {
    ServeReport report = co_await Poll(goal_);
    const bool is_outdated = report.asked != goal_;
    if (report != report_) {
      report_ = std::move(report);
      changed_at_ = loop_.Uptime();
      hooks_.on_change();
    }
    if (is_outdated) continue;
    const bool is_urgent = goal_.is_urgent || !suspects_.empty();
    co_await goal_changed_.Wait(poll_rate_.ServeInterval(loop_.Uptime() - changed_at_, is_urgent));
  }
}

Task<ServeReport> ServeWatcher::Poll(ServeGoal goal) {
  ServeReport report{.asked = std::move(goal)};
  const Result<Json> details = co_await Configure(report);
  if (FailedWith(details, Code::kDenied)) authenticated_ = false;
  if (details) {
    report.applications = ReadApplications(*details);
  } else {
    (FailedWith(details, Code::kInvalid) ? report.refusal : report.error) = details.error().message;
  }
  co_await ProbeProxies(details ? JsonView(*details) : JsonView(), report);
  if (const std::optional<ServeGoal::Drain>& drain = report.asked.drain) {
    if (const Result<> asked = co_await Drain(*drain, report); !asked)
      report.drain_message = asked.error().message;
  }
  co_return report;
}

Async<Json> ServeWatcher::Configure(ServeReport& report) {
  const ServeGoal& goal = report.asked;
  if (!authenticated_ && !goal.token_secret.empty())
    CO_TRY(co_await UseRayToken(backend_.store(), {owner_.ns(), goal.token_secret}, client_));
  authenticated_ = true;
  CO_TRY_ASSIGN(Json details, co_await client_.DescribeServe());
  if (goal.config.is_null()) co_return details;
  // A new head process has neither the applications nor the packages.
  if (JsonView(details)["applications"].Fields().empty()) delivery_ = {};

  const Result<Json> request = co_await DeliverCode(goal.config);
  Result<> held = request ? Result<>() : Failure(request.error());
  if (request && !Holds(details, *request)) {
    held = co_await client_.ConfigureServe(*request);
    if (held) {
      const JsonView capacity = JsonView(goal.config)["target_capacity"];
      if (report_ && report_->holds_config &&
          JsonView(report_->asked.config)["target_capacity"].json() != capacity.json()) {
        hooks_.on_event("UpdatedServeTargetCapacity",
                        Format("Set the capacity of RayCluster {} to {}%", goal.cluster,
                               capacity.Number().value_or(100)));
      } else {
        hooks_.on_event("UpdatedServeApplications",
                        Format("Sent the Serve config to RayCluster {}", goal.cluster));
      }
      CO_TRY_ASSIGN(details, co_await client_.DescribeServe());
      accepted_ = {*request, CopyOfServeConfig(details)};
    }
  }
  if (!held)
    (FailedWith(held, Code::kInvalid) ? report.refusal : report.error) = held.error().message;
  report.holds_config = held && Holds(details, *request);
  co_return details;
}

// Ray drops the keys that it does not know, so its copy may differ from a request that it accepted.
bool ServeWatcher::Holds(JsonView details, const Json& request) const {
  const auto is_listed = [&](const std::string& name) {
    return details["applications"][name].exists();
  };
  if (!JsonView(request)["applications"].exists() ||
      !std::ranges::all_of(ApplicationNamesOf(request), is_listed))
    return false;
  return HoldsServeConfig(details, request) || (accepted_ && accepted_->request == request &&
                                                accepted_->copy == CopyOfServeConfig(details));
}

Async<Json> ServeWatcher::DeliverCode(const Json& config) {
  if (ShipmentsOf(config).empty()) co_return config;
  if (config == delivery_.config && loop_.Uptime() < delivery_.at + kDeliveryInterval)
    co_return delivery_.request;
  if (archive_ == nullptr)
    co_return Fail(Code::kInvalid,
                   "The service has shipped code, but the operator has no volume to store code on");
  Json request = config;
  for (Json& application : MakeArray(At(request, {"applications"}))) {
    const std::string shipment = JsonView(application)["runtime_env"][kShipmentKey].Text();
    if (shipment.empty()) continue;
    MakeObject(At(application, {"runtime_env"})).erase(kShipmentKey);
    const auto prepare = [key = owner_.key(), uid = owner_.uid(), shipment](Archive& archive) {
      return archive.PrepareServiceCode(key, uid, shipment);
    };
    CO_TRY_ASSIGN(const Archive::JobCode code, co_await archive_->Call<Archive::JobCode>(prepare));
    CO_TRY(co_await Deliver(code.shipment, client_, code.access, owner_.uid(), application));
  }
  delivery_ = {config, request, loop_.Uptime()};
  co_return request;
}

// Ray's view of a proxy may be stale, or missing while its controller restarts. So a pod is probed
// whenever that view disagrees with its label, and only the probe changes the label.
Task<> ServeWatcher::ProbeProxies(JsonView details, ServeReport& report) {
  std::set<std::string> healthy;
  for (const auto& [node, proxy] : details["proxies"].Fields()) {
    if (proxy["status"].Text() == "HEALTHY") healthy.insert(proxy["node_ip"].Text());
  }
  Semaphore turns(loop_, kMostProbesAtOnce);
  Signal finished(loop_);
  const auto probe = [&](const ServeGoal::Proxy& proxy) -> Task<> {
    co_await turns.Run(Probe(proxy, report));
    finished.Notify();
  };
  const std::set<std::string> suspects = suspects_;
  TaskGroup probes;
  for (const ServeGoal::Proxy& proxy : report.asked.proxies) {
    const bool is_listed = healthy.contains(proxy.endpoint.address);
    const bool is_watched = proxy.takes_traffic && (suspects.contains(proxy.endpoint.pod.name) ||
                                                    (proxy.is_head && report.asked.is_urgent));
    if (!report.asked.can_probe) {
      if (!healthy.empty()) report.proxies[proxy.endpoint.pod.name] = is_listed;
    } else if (is_watched ||
               (is_listed != proxy.takes_traffic && (details.exists() || proxy.is_head))) {
      probes.Spawn(probe(proxy));
    }
  }
  while (!probes.empty()) co_await finished.Wait();
  std::erase_if(suspects_, [&](const std::string& pod) {
    return std::ranges::none_of(report.asked.proxies, [&](const ServeGoal::Proxy& proxy) {
      return proxy.takes_traffic && proxy.endpoint.pod.name == pod;
    });
  });
}

Task<> ServeWatcher::Probe(const ServeGoal::Proxy& proxy, ServeReport& report) {
  const std::string& pod = proxy.endpoint.pod.name;
  const std::unique_ptr<Http> server = backend_.Reach(proxy.endpoint);
  const Result<HttpResponse> response =
      co_await WithTimeout(loop_, kProbeLimit, server->Send({.target = "/-/healthz"}));
  if (response && response->ok()) {
    suspects_.erase(pod);
    report.proxies[pod] = true;
  } else if (response || !proxy.takes_traffic || !suspects_.insert(pod).second) {
    // A busy proxy may miss one probe, so it takes a refusal or a second miss.
    report.proxies[pod] = false;
  }
}

Async<> ServeWatcher::Drain(const ServeGoal::Drain& drain, ServeReport& report) {
  CO_TRY_ASSIGN(const std::optional<RayJobInfo> job, co_await client_.Find(drain.job_id));
  if (!job) co_return co_await client_.Submit(DrainSubmission(drain.job_id, drain.until));
  report.drain_status = job->status;
  if (job->has_ended()) report.drain_message = LastLines(LogTail(job->message), 1);
  co_return {};
}

}  // namespace heliostat
