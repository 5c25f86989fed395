#include "client/target.h"

#include "api/core/conditions.h"
#include "api/core/name_rules.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "backends/kube/credentials.h"
#include "backends/local/local_backend.h"
#include "backends/local/pod_usage.h"
#include "backends/local/service_link.h"
#include "base/json/text.h"
#include "base/os/process.h"
#include "store/rest.h"

namespace heliostat {
namespace {

Async<StreamPtr> DialService(IoLoop& loop, std::shared_ptr<ServiceLink> link) {
  CO_TRY_ASSIGN(Fd socket, link->Connect());
  co_return OpenStream(loop, std::move(socket));
}

// A service that is exiting still accepts connections. A GET comes first, since it can be retried.
Async<StreamPtr> DialAfterARead(IoLoop& loop, std::shared_ptr<ServiceLink> link) {
  HttpClient client(loop, [&] { return DialService(loop, link); }, "localhost");
  CO_TRY(co_await client.Send({.target = "/version"}));
  co_return co_await DialService(loop, link);
}

}  // namespace

Result<ClusterAccess> KubeOptions::Load() const {
  if (in_cluster) {
    return LoadInCluster(CurrentEnvironment())
        .value_or(Fail(Code::kInvalid, "--in-cluster works only in a pod"));
  }
  return LoadKubeconfig(kubeconfig, context, CurrentEnvironment());
}

Result<TargetPtr> Target::Open(IoLoop& loop, const TargetOptions& options,
                               const Listener& listener) {
  const std::string ns = options.ns.empty() ? "default" : options.ns;
  if (const Complaint complaint = CheckDnsLabel(ns)) {
    return Fail(Code::kInvalid, "the namespace \"{}\" {}", ns, *complaint);
  }
  if (options.cluster.names_cluster()) {
    TRY_ASSIGN(const ClusterAccess access, options.cluster.Load());
    TRY_ASSIGN(ApiServer server, OpenApiServer(loop, access));
    return std::make_unique<Target>(loop, std::move(server), options.ns.empty() ? access.ns : ns,
                                    listener);
  }
  TRY_ASSIGN(const Home home, Home::Open());
  TRY_ASSIGN(ServiceLink opened, ServiceLink::Open(home));
  const auto link = std::make_shared<ServiceLink>(std::move(opened));
  const auto dial = [&loop, link, is_first = true]() mutable {
    return std::exchange(is_first, false) ? DialAfterARead(loop, link) : DialService(loop, link);
  };
  ApiServer server{.dial = dial, .host = "localhost"};
  auto target = std::make_unique<Target>(loop, std::move(server), ns, listener);
  target->settings_ = LocalSettings();
  target->settings_.can.volume_folder = home.volumes(ns);
  target->local_folder_ = home.root();
  target->ReportFullDisk();
  return target;
}

TargetPtr Target::In(std::string ns, Listener listener) const {
  TargetPtr target(new Target(loop_, connection_, std::move(ns), std::move(listener)));
  target->archive_session_ = archive_session_;
  target->settings_ = settings_;
  target->local_folder_ = local_folder_;
  if (is_local())
    target->settings_.can.volume_folder = Home(local_folder_, {}).volumes(target->ns_);
  return target;
}

Task<std::map<std::string, ResourceUsage>> Target::MeasurePods(Objects pods) {
  if (!is_local()) return Backend::MeasurePods(std::move(pods));
  return MeasureLocalPods(loop_, Home(local_folder_, {}).pods(), std::move(pods));
}

void Target::ReportFullDisk() {
  constexpr uintmax_t kLeastUsableBytes = uintmax_t{256} << 10U;
  std::error_code error;
  if (!is_local() || std::filesystem::space(local_folder_, error).available >= kLeastUsableBytes ||
      std::exchange(has_reported_full_disk_, true)) {
    return;
  }
  listener_.Notice(
      "the disk under {} is full, so jobs cannot start or write their logs. Free some space; "
      "`heliostat stop` and `delete` still work, and free what a job's pods hold",
      local_folder_.native());
}

Async<Json> Target::CallApi(std::string path, Json body) {
  constexpr Duration kAnswerLimit = 15s;
  HttpRequest request{.target = std::move(path), .headers = {{"Accept", "application/json"}}};
  if (!body.is_null()) {
    request.method = "POST";
    request.headers.Add("Content-Type", "application/json");
    request.body = WriteJson(body);
  }
  request.time_limit = kAnswerLimit;
  CO_TRY_ASSIGN(const HttpResponse response, co_await connection_->Send(std::move(request)));
  if (!response.ok()) co_return Failure(ResponseToError(response));
  Result<Json> answer = ParseJson(response.body);
  if (!answer) co_return Fail(Code::kUnavailable, "the answer is not from a Kubernetes API server");
  co_return answer;
}

Async<Objects> Target::PodsOf(const Key& cluster) {
  return store_.ListAll({Kind::kPod, cluster.ns, Format("{}={}", label::kCluster, cluster.name)});
}

Task<> Target::ReportIfIgnored(Kind kind, Object requested) {
  constexpr Duration kTimeout = 5s;
  co_await loop_.Sleep(kTimeout);
  const Result<Object> object = co_await store_.Get(kind, requested.key());
  if (is_local() || !object || object->version() != requested.version()) co_return;
  // The operator may be acting on an earlier request of the same kind.
  const JobStatus status = JobStatus::Read((*object)["status"]);
  if (status.message == kStoppingMessage || status.state == JobState::kSuspending ||
      ConditionHolds((*object)["status"], condition::kSuspending)) {
    co_return;
  }
  listener_.Notice(
      "no operator has acted on {} {} in {}. The request is stored, and takes effect once an "
      "operator watches namespace {}; `heliostat doctor` checks for one",
      NameOf(kind), object->name(), FormatDuration(kTimeout), object->ns());
}

Async<> Target::AwaitGone(Kind kind, Object object) {
  for (int64_t tries = 1;; ++tries) {
    const Result<Object> found = co_await store_.Get(kind, object.key());
    if (FailedWith(found, Code::kNotFound) || (found && found->uid() != object.uid())) co_return {};
    CO_TRY(found);
    co_await loop_.Sleep(Backoff(tries, 10ms, is_local() ? 50ms : 500ms));
  }
}

Async<> Target::AwaitNoPods(Key cluster) {
  CO_TRY_ASSIGN(const Objects pods, co_await PodsOf(cluster));
  for (const Object& pod : pods) CO_TRY(co_await AwaitGone(Kind::kPod, pod));
  co_return {};
}

}  // namespace heliostat
