#pragma once

#include "backends/local/local_backend.h"
#include "net/http/server.h"
#include "store/rest.h"

namespace heliostat {

// The part of Kubernetes' REST API that our kinds need, over the local backend: get, list, watch,
// create, replace, patch and delete, and a pod's `log` and `proxy`. A pod's `tunnel` is our own,
// and carries raw bytes to a port.
class RestApi {
 public:
  RestApi(IoLoop& loop, LocalBackend& backend) : loop_(loop), backend_(backend) {}

  Task<> Handle(Exchange& exchange);

 private:
  // These functions send a response only if they succeed.
  Async<> Dispatch(Exchange& exchange);
  Async<> ServeObjects(Exchange& exchange, const RestRoute& route, const StringMap& query);
  Async<> List(Exchange& exchange, const Scope& scope, const StringMap& query);
  Async<> Watch(Exchange& exchange, const Scope& scope, const StringMap& query);
  Async<Object> Apply(const HttpRequest& request, const RestRoute& route);
  Async<> SendLog(Exchange& exchange, const RestRoute& route, const StringMap& query);
  Async<> Proxy(Exchange& exchange, const RestRoute& route, const StringMap& query);
  Async<> Tunnel(Exchange& exchange, const RestRoute& route, const StringMap& query);

  IoLoop& loop_;
  LocalBackend& backend_;
};

}  // namespace heliostat
