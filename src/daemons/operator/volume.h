#pragma once

#include <string>

#include "backends/kube/access_proof.h"
#include "history/archive_thread.h"
#include "http_api/native/own_routes.h"
#include "net/http/server.h"

namespace heliostat {

// Serves the history and code on the leader's volume, and authorizes the callers.
class OperatorVolume {
 public:
  // `own_pod` names the operator's pod.
  OperatorVolume(IoLoop& loop, const Path& folder, ObjectStore& store, const Key& own_pod,
                 const std::string& cluster_domain);

  ArchiveThread& archive() { return archive_; }
  void Retain(const Retention& retention);

  // Refuses a request with a body, unless it has a known AccessProof or a job's token.
  std::optional<HttpResponse> Screen(const HttpRequest& request);
  Task<> Answer(const JobFinder& find_job, Exchange& exchange);

 private:
  Task<> KeepTokenKey();
  Task<> KeepLeaderRole(ObjectStore& store, Key own_pod);

  EventLoop& loop_;
  ArchiveThread archive_;
  ProofChecker proofs_;
  std::string token_key_;  // A copy, so that screening a request reads no disk.
  TaskGroup tasks_;
};

}  // namespace heliostat
