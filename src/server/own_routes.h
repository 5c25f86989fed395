#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "engine/archive.h"
#include "net/http_server.h"

namespace heliostat {

inline constexpr std::string_view kOwnRoutes = "/heliostat/v1";
inline constexpr std::string_view kPodTokenHeader = "X-Heliostat-Token";

// What a caller may do in one namespace.
struct Rights {
  bool jobs = false;
  bool logs = false;
  bool code = false;
};

// Gives no object if there is no such job.
using JobFinder = std::function<Result<Object>(const Key&)>;

// Answers these, under kOwnRoutes/namespaces/NS. The first may also leave the namespace out.
//   GET  /jobs?limit=&labelSelector=     {items: [RayJob], more: bool}, the newest first
//   GET  /jobs/NAME?uid=                 {items: [record]}
//   GET  /logs/UID/ATTEMPT?offset=       the next piece, which is empty at the end
//   GET  /code?blobs=NAME,NAME           {missing: [NAME]}
//   POST /code/NAME?shipment=true        stores a blob, or with the query a shipment
//   GET  /code/NAME?job=&shipment=       a blob, for a pod with its job's token
Task<> ServeOwnRoutes(Archive& archive, const JobFinder& find_job, Exchange& exchange,
                      std::function<Async<Rights>(std::string space)> rights_in);

}  // namespace heliostat
