#include "backends/local/pod_host.h"

#include <algorithm>

#include "api/core/pod.h"
#include "api/labels.h"
#include "backends/local/addresses.h"
#include "backends/local/loopback/loopback_pod.h"
#include "backends/local/memory_queue.h"
#include "backends/local/supervisor/mount_points.h"
#include "backends/local/supervisor/supervisor.h"
#include "base/encoding.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/log.h"
#include "base/os/machine.h"
#include "net/socket.h"

namespace heliostat {
namespace {

Json WaitingStatus(const Object& pod, const std::string& message) {
  Json container = JsonObject{
      {"name", pod["spec"]["containers"][0]["name"].Text()}, {"ready", false}, {"restartCount", 0}};
  At(container, {"state", "waiting"}) =
      JsonObject{{"reason", "CreateContainerConfigError"}, {"message", message}};
  return JsonObject{{"phase", "Pending"}, {"containerStatuses", JsonArray(1, container)}};
}

Json UnscheduledStatus(const std::string& message) {
  const Json condition = JsonObject{{"type", "PodScheduled"},
                                    {"status", "False"},
                                    {"reason", "WaitingForMemory"},
                                    {"message", message}};
  return JsonObject{{"phase", "Pending"}, {"conditions", JsonArray(1, condition)}};
}

Result<Fd> SendToSupervisor(const PodFolder& folder, std::string_view request) {
  TRY_ASSIGN(Fd connection, ConnectUnix(folder.socket()));
  TRY(SendParcel(connection.get(), request));
  return connection;
}

Json ReadStatus(const PodFolder& folder) {
  return ParseJson(ReadFile(folder.status()).value_or("")).value_or(Json());
}

// For a pod whose supervisor has gone.
Json FinalStatus(const PodFolder& folder) {
  Json status = ReadStatus(folder);
  const std::string phase = JsonView(status)["phase"].Text();
  if (phase == "Succeeded" || phase == "Failed") return status;
  return JsonObject{
      {"phase", "Failed"},
      {"reason", "Lost"},
      {"message", "its processes are gone; the machine restarted, or they were killed"}};
}

}  // namespace

PodHost::PodHost(IoLoop& loop, Home home, LocalStore& store)
    : loop_(loop), home_(std::move(home)), store_(store) {
  tasks_.Spawn(KeepUp());
}

Task<> PodHost::KeepUp() {
  while (true) {
    std::vector<std::string> arrivals;
    for (const auto& [key, pod] : store_.All(Kind::kPod)) {
      const bool was_released = pod.metadata()["deletionGracePeriodSeconds"].Int() == 0;
      if (was_released || residents_.contains(pod.uid())) continue;
      Admit(pod);
      arrivals.push_back(pod.uid());
    }
    for (const std::string& uid : arrivals) {
      std::string& address = residents_.at(uid).placement.address;
      if (address.empty()) address = FreeAddress();
    }
    // Names resolve before any pod that might look them up starts.
    WriteHostsFiles();
    for (const std::string& uid : arrivals) tasks_.Spawn(Host(residents_.at(uid)));
    co_await store_.changed().Wait();
  }
}

void PodHost::Admit(const Object& pod) {
  const std::string network =
      Hex(Sha256(pod.ns() + "/" + pod.Label(label::kCluster))).substr(0, 16);
  Resident resident{
      pod,
      {FolderOf(pod), home_.networks() / network, home_.mount_points(), home_.volumes(pod.ns())}};
  if (const Path recipe = resident.placement.folder.recipe(); Exists(recipe)) {
    resident.started = {PodRecipe::Load(recipe).value_or(PodRecipe())};
    resident.placement.address = resident.started->recipe.address;
  }
  residents_.emplace(pod.uid(), std::move(resident));
}

// They are taken in turn, so that a replacement is not mistaken for the pod that it replaces.
std::string PodHost::FreeAddress() {
  for (int tries = 0; tries < kPodAddresses; ++tries) {
    const std::string address = PodAddress(next_address_);
    next_address_ = (next_address_ + 1) % kPodAddresses;
    const auto address_of = [](const auto& entry) { return entry.second.placement.address; };
    if (std::ranges::count(residents_, address, address_of) == 0) return address;
  }
  CHECK(false);  // The store admits fewer pods than there are addresses.
  return "";
}

void PodHost::WriteHostsFiles() {
  std::map<Path, std::vector<std::pair<Object, std::string>>> networks;
  for (const auto& [uid, resident] : residents_) {
    networks[resident.placement.network].emplace_back(resident.pod, resident.placement.address);
  }
  std::erase_if(hosts_files_, [&](const auto& file) { return !networks.contains(file.first); });
  if (networks.empty()) return;
  Objects services;
  for (const auto& [key, service] : store_.All(Kind::kService)) services.push_back(service);
  for (const auto& [network, pods] : networks) {
    std::string text = BuildHostsFile(pods, services);
    if (hosts_files_[network] == text) continue;
    if (MakeDirectories(network) && WriteFile(network / "hosts", text, 0644))
      hosts_files_[network] = std::move(text);
  }
}

bool PodHost::IsWanted(const Resident& resident) const {
  return !store_.Find(Kind::kPod, resident.pod.key()).is_deleting();
}

Task<> PodHost::Host(Resident& resident) {
  co_await loop_.Sleep(0ms);  // The store must not change under KeepUp.
  co_await Start(resident);
  co_await Accompany(resident);
  if (IsWanted(resident)) co_await SetStatus(resident, FinalStatus(resident.placement.folder));
  while (IsWanted(resident)) co_await store_.changed().Wait();
  co_await Evict(resident);
}

Task<> PodHost::Start(Resident& resident) {
  while (IsWanted(resident) && !resident.started) {
    const std::optional<std::string> reason = ReasonToHold(resident);
    const Result<> spawned = reason ? Result<>() : Spawn(resident);
    if (resident.started) co_return;
    co_await SetStatus(resident, reason ? UnscheduledStatus(*reason)
                                        : WaitingStatus(resident.pod, spawned.error().message));
    co_await store_.changed().Wait(1s);
  }
}

std::optional<std::string> PodHost::ReasonToHold(const Resident& resident) const {
  const auto cluster_of = [this](const Object& pod) {
    return store_.Find(Kind::kRayCluster, {pod.ns(), pod.Label(label::kCluster)});
  };
  std::vector<Tenant> tenants;
  const auto find_tenant = [&](const Object& cluster) {
    return std::ranges::find(tenants, cluster.uid(),
                             [](const Tenant& tenant) { return tenant.cluster.uid(); });
  };
  std::vector<const Resident*> by_arrival;
  for (const auto& [uid, other] : residents_) by_arrival.push_back(&other);
  std::ranges::sort(by_arrival, {}, [](const Resident* other) {
    return std::pair(other->pod.created(), VersionNumber(other->pod.version()));
  });
  for (const Resident* other : by_arrival) {
    const Object cluster = cluster_of(other->pod);
    // One that cannot start for a reason of its own holds no place in the queue.
    if (!cluster || (other != &resident && !other->started && other->is_stuck)) continue;
    Tenant& tenant = find_tenant(cluster) == tenants.end() ? tenants.emplace_back(cluster)
                                                           : *find_tenant(cluster);
    tenant.started_pods += other->started ? 1 : 0;
    tenant.unready_pods +=
        other->started && !IsReady(store_.Find(Kind::kPod, other->pod.key())) ? 1 : 0;
  }
  const auto own = find_tenant(cluster_of(resident.pod));
  if (own == tenants.end()) return std::nullopt;
  return ReasonToWait(tenants, static_cast<size_t>(own - tenants.begin()),
                      {memory_limit_.value_or(UsableMemory()), AvailableMemory()});
}

// The recipe is saved first, so a pod is never started twice.
Result<> PodHost::Spawn(Resident& resident) {
  const PodFolder& folder = resident.placement.folder;
  const ObjectFinder find = [&](Kind kind, const std::string& name) {
    return store_.Find(kind, {resident.pod.ns(), name});
  };
  std::vector<const PodRecipe*> others;
  for (const auto& [uid, other] : residents_) {
    if (other.started) others.push_back(&other.started->recipe);
  }
  resident.is_stuck = true;
  TRY_ASSIGN(PreparedPod prepared, PreparePod(resident.pod, resident.placement, find, others));
  TRY(prepared.recipe.Save(folder.recipe()));
  Result<> spawned =
      SpawnSupervisor(folder, Lookup(prepared.recipe.containers.front().environment, "PATH"));
  if (spawned) {
    resident.started = std::move(prepared);
  } else {
    std::ignore = RemoveTree(folder.recipe());
  }
  return spawned;
}

// Ends when the supervisor does.
Task<> PodHost::Accompany(const Resident& resident) {
  Result<Fd> connection = SendToSupervisor(resident.placement.folder, supervisor::kWatch);
  if (!connection) co_return;
  Descriptor supervisor(loop_, *std::move(connection));
  TaskGroup stopper;
  stopper.Spawn(StopWhenDeleted(resident));
  while (!(co_await ReceiveParcel(supervisor)).value_or(Parcel()).text.empty()) {
    if (Json status = ReadStatus(resident.placement.folder); !status.is_null()) {
      co_await SetStatus(resident, std::move(status));
    }
  }
}

Task<> PodHost::StopWhenDeleted(const Resident& resident) {
  while (IsWanted(resident)) co_await store_.changed().Wait();
  while (!SendToSupervisor(resident.placement.folder, supervisor::kStop)) co_await loop_.Sleep(1s);
}

Task<> PodHost::SetStatus(const Resident& resident, Json status) {
  const Key key = resident.pod.key();
  while (true) {
    const JsonObject patch{{"status", MergeDiff(store_.Find(Kind::kPod, key)["status"], status)}};
    const Result<Object> stored = co_await store_.PatchStatus(Kind::kPod, key, patch);
    if (stored) co_return;
    LogWarning("pod {}: {}", key.name, stored.error().message);
    co_await loop_.Sleep(5s);
  }
}

Task<> PodHost::Evict(const Resident& resident) {
  const Placement placement = resident.placement;
  std::ignore = RemoveTree(AliasOf(resident.pod.uid()));
  if (const Result<> removed = RemoveTree(placement.folder.root()); !removed) {
    LogWarning("pod {}: {}", resident.pod.name(), removed.error().message);
  }
  SweepMountPoints(placement.mount_points);
  while (!store_.ReleasePod(resident.pod.key())) co_await loop_.Sleep(1s);
  residents_.erase(resident.pod.uid());
  const auto network_of = [](const auto& entry) { return entry.second.placement.network; };
  if (std::ranges::count(residents_, placement.network, network_of) == 0) {
    hosts_files_.erase(placement.network);
    std::ignore = RemoveTree(placement.network);
  }
}

const PodHost::Resident* PodHost::FindStarted(const Key& pod) const {
  const auto found = residents_.find(store_.Find(Kind::kPod, pod).uid());
  return found != residents_.end() && found->second.started ? &found->second : nullptr;
}

Loopback PodHost::LoopbackOf(const Key& pod) const {
  const Resident* resident = FindStarted(pod);
  return resident == nullptr ? Loopback() : resident->started->recipe.loopback;
}

// Only a process inside the pod's network can make a socket there.
Async<Fd> PodHost::OpenSocket(Key pod) {
  const Failure not_running = Fail(Code::kUnavailable, "pod {} is not running", pod.name);
  const Resident* resident = FindStarted(pod);
  if (resident == nullptr) co_return not_running;
  Result<Fd> connection = SendToSupervisor(resident->placement.folder, supervisor::kSocket);
  if (!connection) co_return not_running;
  Descriptor supervisor(loop_, *std::move(connection));
  Result<Parcel> reply = co_await ReceiveParcel(supervisor);
  if (!reply || reply->descriptors.empty()) co_return not_running;
  co_return std::move(reply->descriptors[0]);
}

Async<StreamPtr> PodHost::Connect(Endpoint endpoint) {
  CO_TRY_ASSIGN(Fd socket, co_await OpenSocket(endpoint.pod));
  const std::string address = store_.Find(Kind::kPod, endpoint.pod)["status"]["podIP"].Text();
  if (address.empty())
    co_return Fail(Code::kUnavailable, "pod {} has no address", endpoint.pod.name);
  co_return co_await ConnectSocket(loop_, std::move(socket), address,
                                   LoopbackOf(endpoint.pod).Port(endpoint.port));
}

Result<Path> PodHost::LogFile(const Key& pod, std::string container) const {
  const Object found = store_.Find(Kind::kPod, pod);
  if (!found) return Fail(Code::kNotFound, "Pod \"{}\" not found", pod.name);
  if (container.empty()) container = found["spec"]["containers"][0]["name"].Text();
  Strings names;
  for (const JsonView spec : AllContainers(found["spec"])) names.push_back(spec["name"].Text());
  if (std::ranges::count(names, container) == 0) {
    return Fail(Code::kInvalid, "pod {} has no container {}; it has {}", pod.name, container,
                Join(names, ", "));
  }
  return FolderOf(found).log(container);
}

}  // namespace heliostat
