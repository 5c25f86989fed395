#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "history/archive_thread.h"
#include "net/http/server.h"
#include "store/rest.h"

namespace heliostat {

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
//   GET  /outputs/UID/ATTEMPT                     {items: [node]}, or {} if it wrote nothing
//   GET  /outputs/UID/ATTEMPT/NODE?path=&offset=  the next piece of a file
//   POST /outputs?uid=&attempt=&node=&pod=        a node's poll, with its job's token
Task<> ServeOwnRoutes(EventLoop& loop, ArchiveThread& archive, const JobFinder& find_job,
                      Exchange& exchange, std::function<Async<Rights>(std::string ns)> rights_in);

// The `path` and the `headers` with which the nodes of an attempt poll. The caller adds its
// address.
Result<Json> DescribeNodePoll(const CodeStore& code, const AttemptId& attempt);
// Whether `request` is such a poll, with the right token.
bool IsNodePoll(const std::string& token_key, const HttpRequest& request);

}  // namespace heliostat
