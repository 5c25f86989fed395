#pragma once

#include <functional>
#include <string>

#include "backend/rest.h"
#include "local/local_backend.h"
#include "net/http_server.h"

namespace heliostat {

// The part of Kubernetes' REST API that our kinds need, over the local backend: get, list, watch,
// create, replace, patch and delete, and a pod's `log` and `proxy`. Ours are a RayJob's `log`, and
// a pod's `tunnel`, which carries raw bytes to a port.
class RestApi {
 public:
  // Reads a piece of the log of one attempt of a job.
  using JobLogReader = std::function<Result<std::string>(const std::string& job_uid,
                                                         int64_t attempt, int64_t offset)>;

  RestApi(IoLoop& loop, LocalBackend& backend, JobLogReader read_job_log)
      : loop_(loop), backend_(backend), read_job_log_(std::move(read_job_log)) {}

  Task<> Handle(Exchange& exchange);

 private:
  // These answer only if they succeed.
  Async<> Dispatch(Exchange& exchange);
  Async<> List(Exchange& exchange, const Scope& scope);
  Async<> Watch(Exchange& exchange, const Scope& scope, const StringMap& query);
  Async<Object> Apply(const HttpRequest& request, const RestRoute& route);
  Async<> SendLog(Exchange& exchange, const RestRoute& route, const StringMap& query);
  Async<> Proxy(Exchange& exchange, const RestRoute& route);
  Async<> Tunnel(Exchange& exchange, const RestRoute& route);

  IoLoop& loop_;
  LocalBackend& backend_;
  JobLogReader read_job_log_;
};

}  // namespace heliostat
