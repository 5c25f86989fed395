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

// The kubelet of local mode: gives each pod in the store a supervisor, and copies its status back.
// Supervisors outlive it, and the next one adopts them.
class PodHost {
 public:
  PodHost(IoLoop& loop, Home home, LocalStore& store);

  // For all clusters together, in place of what the machine has.
  void LimitMemory(std::optional<int64_t> bytes) { memory_limit_ = bytes; }

  // A new TCP socket in the pod's network.
  Async<Fd> OpenSocket(Key pod);
  Async<StreamPtr> Connect(Endpoint endpoint);
  // Empty unless the pod runs with no isolation.
  Loopback LoopbackOf(const Key& pod) const;
  PodFolder FolderOf(const Object& pod) const { return PodFolder(home_.pods() / pod.uid()); }
  // Of the pod's first container, if `container` is empty.
  Result<Path> LogFile(const Key& pod, std::string container) const;

 private:
  struct PodState {
    Object pod;  // As it was created.
    Placement placement;
    std::optional<PreparedPod> started;
    bool spawn_attempted = false;  // It has had its turn, whatever came of it.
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
  std::map<Path, std::string> hosts_files_;  // As last written, by network.
  int next_address_ = 0;
  std::optional<int64_t> memory_limit_;
  TaskGroup tasks_;
};

}  // namespace heliostat
