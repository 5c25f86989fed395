#pragma once

#include <map>
#include <memory>
#include <string>

#include "backends/kube/api_connection.h"
#include "backends/kube/rate_limit.h"
#include "backends/kube/rest_store.h"
#include "net/http/url.h"
#include "store/backend.h"

namespace heliostat {

// A Kubernetes cluster as a backend.
class KubeBackend : public Backend, private Http {
 public:
  struct Options {
    std::optional<RateLimit> rate;  // Applies to each kind separately, as in client-go.
    bool use_proxy = false;  // Reach pods through the API server, and not by their addresses.
    std::string cluster_domain;
  };

  // `connection` must outlive the backend.
  KubeBackend(IoLoop& loop, ApiConnection& connection, Options options)
      : loop_(loop), connection_(connection), options_(std::move(options)), store_(*this) {
    store_.OmitManagedFields();
  }

  ObjectStore& store() override { return store_; }
  std::unique_ptr<Http> Reach(const Endpoint& endpoint) override;
  Async<std::string> ReadLogTail(Key pod, std::string container, bool previous) override {
    return store_.ReadLogTail(std::move(pod), std::move(container), previous);
  }
  Async<> ListEvents(Key about, std::function<void(JsonView)> on_event) override {
    return store_.ListEvents(std::move(about), std::move(on_event));
  }

  // Counts the store's requests by method and HTTP status. Status 0 means that no response came.
  const std::map<std::pair<std::string, int>, int64_t>& requests() const { return requests_; }

 private:
  Async<HttpResponse> Send(HttpRequest request, BodySink sink) override;
  Task<> AwaitTurn(const std::string& target);
  std::unique_ptr<Http> ReachDirectly(const Url& url);

  IoLoop& loop_;
  ApiConnection& connection_;
  Options options_;
  std::map<Kind, RateLimit> rates_;
  std::map<std::pair<std::string, int>, int64_t> requests_;
  RestStore store_;
};

}  // namespace heliostat
