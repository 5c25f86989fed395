#pragma once

#include <map>
#include <optional>
#include <string>

#include "api/core/endpoint.h"
#include "backends/local/home.h"
#include "backends/local/local_store.h"
#include "backends/local/pod_preparation.h"
#include "net/stream.h"

namespace heliostat {

// The kubelet of local mode: starts a supervisor for each pod in the store, and copies its status
// back. Supervisors outlive the service, and the next service's PodHost adopts them.
class PodHost {
 public:
  PodHost(IoLoop& loop, Home home, LocalStore& store);

  // Sets the memory limit for all clusters together. The default is the machine's memory.
  void LimitMemory(std::optional<int64_t> bytes) { memory_limit_ = bytes; }

  // Returns a new TCP socket in the pod's network namespace.
  Async<Fd> OpenSocket(Key pod);
  Async<StreamPtr> Connect(Endpoint endpoint);
  // Returns empty settings unless the pod runs under isolation `none`.
  Loopback LoopbackOf(const Key& pod) const;
  PodFolder FolderOf(const Object& pod) const { return PodFolder(home_.pods() / pod.uid()); }
  // An empty `container` means the pod's first container.
  Result<Path> LogFile(const Key& pod, std::string container) const;

 private:
  struct PodState {
    Object pod;  // The pod as it was first seen.
    Placement placement;
    std::optional<PreparedPod> started;
    bool spawn_attempted = false;  // Set even if the attempt failed.
  };

  Task<> WatchPods();
  void Track(const Object& pod);
  std::string FreeAddress();
  void WriteHostsFiles();

  Task<> RunPod(PodState& state);
  Task<> Start(PodState& state);
  Result<> Spawn(PodState& state);
  std::optional<std::string> ReasonToQueue(const PodState& state) const;
  Task<> WatchSupervisor(const PodState& state);
  Task<> StopWhenDeleted(const PodState& state);
  Task<> SetStatus(const PodState& state, Json status);
  Task<> CleanUp(const PodState& state);
  bool IsWanted(const PodState& state) const;
  const PodState* FindStarted(const Key& pod) const;

  IoLoop& loop_;
  Home home_;
  LocalStore& store_;
  std::map<std::string, PodState> pods_;     // By uid.
  std::map<Path, std::string> hosts_files_;  // The text last written, by network folder.
  int next_address_ = 0;
  std::optional<int64_t> memory_limit_;
  TaskGroup tasks_;
};

}  // namespace heliostat
