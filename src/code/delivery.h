#pragma once

#include <string>

#include "code/blob_store.h"
#include "code/shipment.h"
#include "ray/jobs_client.h"

namespace heliostat {

// Ray's own store of packages, which is in the head's memory.
class RayBlobStore : public BlobStore {
 public:
  explicit RayBlobStore(JobsClient& ray) : ray_(ray) {}

  Async<Strings> Missing(Strings names) override;
  Async<> Put(std::string name, std::string bytes) override;

 private:
  JobsClient& ray_;
};

// How a job's nodes reach Heliostat's store.
struct StoreAccess {
  // Where the packs are: a folder, or a URL with its headers. If it is null, Ray's store has them.
  Json code;
  // The URL and headers with which a node offers its outputs. If it is null, they stay there.
  Json outputs;
};

// Gives Ray the shipment's packages, and names them in `request` in place of the local paths.
// `occasion` differs for each job, so that none finds what another has left.
Async<> Deliver(const Shipment& shipment, JobsClient& ray, const StoreAccess& access,
                const std::string& salt, Json& request);

}  // namespace heliostat
