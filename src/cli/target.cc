#include "cli/target.h"

#include "api/core/conditions.h"
#include "api/core/name_rules.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "backends/kube/credentials.h"
#include "backends/local/service_link.h"
#include "base/os/process.h"
#include "cli/output/console.h"
#include "daemons/local_service/local_service.h"

namespace heliostat {
namespace {

Async<StreamPtr> DialService(IoLoop& loop, std::shared_ptr<ServiceLink> link) {
  CO_TRY_ASSIGN(Fd socket, link->Connect());
  co_return OpenStream(loop, std::move(socket));
}

// A service that is dying still takes connections, and only a read can be repeated on the next.
Async<StreamPtr> DialAfterARead(IoLoop& loop, std::shared_ptr<ServiceLink> link) {
  HttpClient client(loop, [&] { return DialService(loop, link); }, "localhost");
  CO_TRY(co_await client.Send({.target = "/version"}));
  co_return co_await DialService(loop, link);
}

}  // namespace

void ClusterFlags::Declare(Flags& flags) {
  flags.Add("--context", context, "Aim at this kubeconfig context; or HELIOSTAT_CONTEXT");
  flags.Add("--kubeconfig", kubeconfig, "Aim at the cluster of this kubeconfig");
}

Result<ClusterAccess> ClusterFlags::Load() const {
  return LoadKubeconfig(kubeconfig, context, CurrentEnvironment());
}

Result<ClusterAccess> LoadOwnCluster() {
  return LoadInCluster(CurrentEnvironment())
      .value_or(Fail(Code::kInvalid, "--in-cluster works only in a pod"));
}

void TargetFlags::Declare(Flags& flags) {
  cluster.Declare(flags);
  flags.Add("-n,--namespace", ns, "The namespace");
}

Result<TargetPtr> Target::Open(IoLoop& loop, const TargetFlags& flags) {
  const std::string ns = flags.ns.empty() ? "default" : flags.ns;
  if (const Complaint complaint = CheckDnsLabel(ns)) {
    return Fail(Code::kInvalid, "the namespace \"{}\" {}", ns, *complaint);
  }
  if (flags.cluster.names_cluster()) {
    TRY_ASSIGN(const ClusterAccess access, flags.cluster.Load());
    TRY_ASSIGN(ApiServer server, OpenApiServer(loop, access));
    return std::make_unique<Target>(loop, std::move(server), flags.ns.empty() ? access.ns : ns,
                                    Settings(), Path());
  }
  TRY_ASSIGN(const Home home, Home::Open());
  TRY_ASSIGN(ServiceLink opened, ServiceLink::Open(home));
  const auto link = std::make_shared<ServiceLink>(std::move(opened));
  const auto dial = [&loop, link, is_first = true]() mutable {
    return std::exchange(is_first, false) ? DialAfterARead(loop, link) : DialService(loop, link);
  };
  ApiServer server{.dial = dial, .host = "localhost"};
  Settings settings = LocalSettings();
  settings.can.volume_folder = home.volumes(ns);
  auto target = std::make_unique<Target>(loop, std::move(server), ns, settings, home.root());
  target->SayIfDiskIsFull();
  return target;
}

Result<TargetPtr> Target::OpenInCluster(IoLoop& loop) {
  TRY_ASSIGN(const ClusterAccess access, LoadOwnCluster());
  TRY_ASSIGN(ApiServer server, OpenApiServer(loop, access));
  return std::make_unique<Target>(loop, std::move(server), access.ns, Settings(), Path());
}

void Target::SayIfDiskIsFull() {
  constexpr uintmax_t kLeastUsableBytes = uintmax_t{256} << 10U;
  std::error_code error;
  if (!is_local() || std::filesystem::space(local_folder_, error).available >= kLeastUsableBytes ||
      std::exchange(said_disk_is_full_, true)) {
    return;
  }
  Say("the disk under {} is full, so jobs cannot start or write their logs. Free some space; "
      "`heliostat stop` and `delete` still work, and free what a job's pods hold",
      local_folder_.native());
}

Async<Objects> Target::PodsOf(const Key& cluster) {
  return store_.ListAll({Kind::kPod, cluster.ns, Format("{}={}", label::kCluster, cluster.name)});
}

Task<> Target::SayIfIgnored(Kind kind, Object requested) {
  constexpr Duration kPatience = 5s;
  co_await loop_.Sleep(kPatience);
  const Result<Object> object = co_await store_.Get(kind, requested.key());
  if (is_local() || !object || object->version() != requested.version()) co_return;
  // An earlier request may have been heeded already.
  const JobStatus status = JobStatus::Read((*object)["status"]);
  if (status.message == kStoppingMessage || status.state == JobState::kSuspending ||
      ConditionHolds((*object)["status"], condition::kSuspending)) {
    co_return;
  }
  Say("no operator has acted on {} {} in {}. The request is stored, and takes effect once one "
      "serves namespace {}; `heliostat doctor` looks for it",
      NameOf(kind), object->name(), FormatDuration(kPatience), object->ns());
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
