#pragma once

#include <string>

#include "engine/archive.h"
#include "kube/access_proof.h"
#include "net/http_server.h"
#include "server/own_routes.h"

namespace heliostat {

// What the leader keeps on its volume, and the check on those who ask for it.
class OperatorVolume {
 public:
  // `own_space` is the operator's namespace.
  OperatorVolume(EventLoop& loop, const Path& folder, ObjectStore& store,
                 const std::string& own_space, const std::string& cluster_domain);

  Archive& archive() { return archive_; }

  // Only a caller who has proved something, or a pod with its job's token, may make us hold a body.
  std::optional<HttpResponse> Screen(const HttpRequest& request);
  Task<> Answer(const JobFinder& find_job, Exchange& exchange);

 private:
  Result<StoreAccess> Locate(const Key& job, const AttemptId& attempt, const std::string& shipment);

  EventLoop& loop_;
  std::string host_;
  Archive archive_;
  ProofChecker proofs_;
};

}  // namespace heliostat
