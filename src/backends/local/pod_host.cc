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

Json ReadStatus(const PodFolder& folder) {
  return ParseJson(ReadFile(folder.status()).value_or("")).value_or(Json());
}

// Returns the status of a pod whose supervisor has exited.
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
  tasks_.Spawn(WatchPods());
}

Task<> PodHost::WatchPods() {
  while (true) {
    std::vector<std::string> new_uids;
    for (const auto& [key, pod] : store_.All(Kind::kPod)) {
      const bool was_released = pod.metadata()["deletionGracePeriodSeconds"].Int() == 0;
      if (was_released || pods_.contains(pod.uid())) continue;
      Track(pod);
      new_uids.push_back(pod.uid());
    }
    for (const std::string& uid : new_uids) {
      std::string& address = pods_.at(uid).placement.address;
      if (address.empty()) address = FreeAddress();
    }
    // Write the hosts files first, so that names resolve as soon as the new pods start.
    WriteHostsFiles();
    for (const std::string& uid : new_uids) tasks_.Spawn(RunPod(pods_.at(uid)));
    co_await store_.changed().Wait();
  }
}

void PodHost::Track(const Object& pod) {
  const std::string network =
      Hex(Sha256(pod.ns() + "/" + pod.Label(label::kCluster))).substr(0, 16);
  PodState state{
      pod,
      {FolderOf(pod), home_.networks() / network, home_.mount_points(), home_.volumes(pod.ns())}};
  if (const Path recipe = state.placement.folder.recipe(); Exists(recipe)) {
    state.started = {PodRecipe::Load(recipe).value_or(PodRecipe())};
    state.placement.address = state.started->recipe.address;
  }
  pods_.emplace(pod.uid(), std::move(state));
}

// Addresses are assigned round-robin, so that a new pod is not mistaken for the one it replaces.
std::string PodHost::FreeAddress() {
  for (int tries = 0; tries < kPodAddresses; ++tries) {
    const std::string address = PodAddress(next_address_);
    next_address_ = (next_address_ + 1) % kPodAddresses;
    const auto address_of = [](const auto& entry) { return entry.second.placement.address; };
    if (std::ranges::count(pods_, address, address_of) == 0) return address;
  }
  CHECK(false);  // The store admits fewer pods than there are addresses.
  return "";
}

void PodHost::WriteHostsFiles() {
  std::map<Path, std::vector<std::pair<Object, std::string>>> networks;
  for (const auto& [uid, state] : pods_) {
    networks[state.placement.network].emplace_back(state.pod, state.placement.address);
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

bool PodHost::IsWanted(const PodState& state) const {
  return !store_.Find(Kind::kPod, state.pod.key()).is_deleting();
}

Task<> PodHost::RunPod(PodState& state) {
  co_await loop_.Sleep(0ms);  // The store must not change while WatchPods is running.
  co_await Start(state);
  co_await WatchSupervisor(state);
  if (IsWanted(state)) co_await SetStatus(state, FinalStatus(state.placement.folder));
  while (IsWanted(state)) co_await store_.changed().Wait();
  co_await CleanUp(state);
}

Task<> PodHost::Start(PodState& state) {
  while (IsWanted(state) && !state.started) {
    const std::optional<std::string> reason = ReasonToQueue(state);
    const Result<> spawned = reason ? Result<>() : Spawn(state);
    if (state.started) co_return;
    co_await SetStatus(state, reason ? UnscheduledStatus(*reason)
                                     : WaitingStatus(state.pod, spawned.error().message));
    co_await store_.changed().Wait(1s);
  }
}

std::optional<std::string> PodHost::ReasonToQueue(const PodState& state) const {
  const auto cluster_of = [this](const Object& pod) {
    return store_.Find(Kind::kRayCluster, {pod.ns(), pod.Label(label::kCluster)});
  };
  std::vector<ClusterUsage> clusters;
  const auto find_usage = [&](const Object& cluster) {
    return std::ranges::find(clusters, cluster.uid(),
                             [](const ClusterUsage& usage) { return usage.cluster.uid(); });
  };
  std::vector<const PodState*> by_arrival;
  for (const auto& [uid, other] : pods_) by_arrival.push_back(&other);
  std::ranges::sort(by_arrival, {}, [](const PodState* other) {
    return std::pair(other->pod.created(), VersionNumber(other->pod.version()));
  });
  for (const PodState* other : by_arrival) {
    const Object cluster = cluster_of(other->pod);
    // A pod that failed to start for a reason other than memory does not hold up the queue.
    if (!cluster || (other != &state && !other->started && other->spawn_attempted)) continue;
    ClusterUsage& usage = find_usage(cluster) == clusters.end() ? clusters.emplace_back(cluster)
                                                                : *find_usage(cluster);
    usage.started_pods += other->started ? 1 : 0;
    usage.unready_pods +=
        other->started && !IsReady(store_.Find(Kind::kPod, other->pod.key())) ? 1 : 0;
  }
  const auto own = find_usage(cluster_of(state.pod));
  if (own == clusters.end()) return std::nullopt;
  return ReasonToWait(clusters, static_cast<size_t>(own - clusters.begin()),
                      {memory_limit_.value_or(UsableMemory()), AvailableMemory()});
}

// The recipe is saved first, so a pod is never started twice.
Result<> PodHost::Spawn(PodState& state) {
  const PodFolder& folder = state.placement.folder;
  const ObjectFinder find = [&](Kind kind, const std::string& name) {
    return store_.Find(kind, {state.pod.ns(), name});
  };
  std::vector<const PodRecipe*> others;
  for (const auto& [uid, other] : pods_) {
    if (other.started) others.push_back(&other.started->recipe);
  }
  state.spawn_attempted = true;
  TRY_ASSIGN(PreparedPod prepared, PreparePod(state.pod, state.placement, find, others));
  TRY(prepared.recipe.Save(folder.recipe()));
  Result<> spawned =
      SpawnSupervisor(folder, Lookup(prepared.recipe.containers.front().environment, "PATH"));
  if (spawned) {
    state.started = std::move(prepared);
  } else {
    std::ignore = RemoveTree(folder.recipe());
  }
  return spawned;
}

// Copies the pod's status to the store, and returns when the supervisor exits.
Task<> PodHost::WatchSupervisor(const PodState& state) {
  Result<Fd> connection = SendToSupervisor(state.placement.folder, supervisor::kWatch);
  if (!connection) co_return;
  Descriptor supervisor(loop_, *std::move(connection));
  TaskGroup stopper;
  stopper.Spawn(StopWhenDeleted(state));
  while (!(co_await ReceiveUnixMessage(supervisor)).value_or(UnixMessage()).text.empty()) {
    if (Json status = ReadStatus(state.placement.folder); !status.is_null()) {
      co_await SetStatus(state, std::move(status));
    }
  }
}

Task<> PodHost::StopWhenDeleted(const PodState& state) {
  while (IsWanted(state)) co_await store_.changed().Wait();
  while (!SendToSupervisor(state.placement.folder, supervisor::kStop)) co_await loop_.Sleep(1s);
}

Task<> PodHost::SetStatus(const PodState& state, Json status) {
  const Key key = state.pod.key();
  while (true) {
    const JsonObject patch{{"status", MergeDiff(store_.Find(Kind::kPod, key)["status"], status)}};
    const Result<Object> stored = co_await store_.PatchStatus(Kind::kPod, key, patch);
    if (stored) co_return;
    LogWarning("pod {}: {}", key.name, stored.error().message);
    co_await loop_.Sleep(5s);
  }
}

Task<> PodHost::CleanUp(const PodState& state) {
  const Placement placement = state.placement;
  std::ignore = RemoveTree(AliasOf(state.pod.uid()));
  if (const Result<> removed = RemoveTree(placement.folder.root()); !removed) {
    LogWarning("pod {}: {}", state.pod.name(), removed.error().message);
  }
  SweepMountPoints(placement.mount_points);
  while (!store_.ReleasePod(state.pod.key())) co_await loop_.Sleep(1s);
  pods_.erase(state.pod.uid());
  const auto network_of = [](const auto& entry) { return entry.second.placement.network; };
  if (std::ranges::count(pods_, placement.network, network_of) == 0) {
    hosts_files_.erase(placement.network);
    std::ignore = RemoveTree(placement.network);
  }
}

const PodHost::PodState* PodHost::FindStarted(const Key& pod) const {
  const auto found = pods_.find(store_.Find(Kind::kPod, pod).uid());
  return found != pods_.end() && found->second.started ? &found->second : nullptr;
}

Loopback PodHost::LoopbackOf(const Key& pod) const {
  const PodState* state = FindStarted(pod);
  return state == nullptr ? Loopback() : state->started->recipe.loopback;
}

Async<Fd> PodHost::OpenSocket(Key pod) {
  if (const PodState* state = FindStarted(pod)) {
    if (Result<Fd> socket = co_await OpenSocketInPod(loop_, state->placement.folder))
      co_return socket;
  }
  co_return Fail(Code::kUnavailable, "pod {} is not running", pod.name);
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
