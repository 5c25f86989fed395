#pragma once

#include <string>

#include "code/blob_store.h"
#include "code/shipment.h"
#include "ray/jobs_client.h"

namespace heliostat {

// Stores blobs as Ray packages, which the head node keeps in memory.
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
  // The folder, or the URL and headers, from which to read packs. Null if Ray stores the packs.
  Json code;
  // The URL and headers that a node polls to send its outputs. Null if outputs are not collected.
  Json outputs;
};

// Uploads the shipment's packages to Ray, and replaces the local paths in `request` with their
// URIs. `salt` must be unique to the job, so that no job sees the files that another has left.
Async<> Deliver(const Shipment& shipment, JobsClient& ray, const StoreAccess& access,
                const std::string& salt, Json& request);

}  // namespace heliostat
