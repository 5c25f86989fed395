#pragma once

#include <map>
#include <string>

#include "api/endpoint.h"
#include "local/home.h"
#include "local/local_store.h"
#include "local/pod_preparation.h"
#include "net/stream.h"

namespace heliostat {

// The kubelet of local mode: gives each pod in the store a supervisor, and copies its status back.
// Supervisors outlive it, and the next one adopts them.
class PodHost {
 public:
  PodHost(IoLoop& loop, Home home, LocalStore& store);

  Async<StreamPtr> Connect(Endpoint endpoint);
  // Of the pod's first container, if `container` is empty.
  Result<Path> LogFile(const Key& pod, std::string container) const;

 private:
  struct Resident {
    Object pod;  // As it was created.
    Placement placement;
  };

  Task<> KeepUp();
  void Admit(const Object& pod);
  std::string FreeAddress();
  void WriteHostsFiles();

  Task<> Host(Resident resident);
  Task<> Start(const Resident& resident);
  Task<> Accompany(const Resident& resident);
  Task<> StopWhenDeleted(const Resident& resident);
  Task<> CopyStatus(const Resident& resident, Descriptor& supervisor);
  Task<> SetStatus(const Resident& resident, Json status);
  Task<> Evict(const Resident& resident);
  bool IsWanted(const Resident& resident) const;

  IoLoop& loop_;
  Home home_;
  LocalStore& store_;
  std::map<std::string, Resident> residents_;  // By uid.
  std::map<Path, std::string> hosts_files_;    // As last written, by network.
  int next_address_ = 0;
  TaskGroup tasks_;
};

}  // namespace heliostat
