#pragma once

#include <map>
#include <memory>

#include "client/local_launch.h"
#include "client/target.h"
#include "http_api/kuberay/list_queue.h"
#include "http_api/web/page.h"
#include "net/http/server.h"

namespace heliostat {

// Serves the web page and the routes of KubeRay's API server, behind one guard, until it is
// destroyed.
class Gateway {
 public:
  enum class Auth : uint8_t {
    kToken,       // Callers share one token, and act with the server's rights.
    kKubernetes,  // Each caller sends a Kubernetes token, and acts with that token's rights.
    kNone,
  };

  struct Options {
    Auth auth = Auth::kToken;
    std::string token;
    Strings hosts;  // The names that callers may use, beside this machine's addresses.
    std::optional<TlsServer> tls;
    std::function<std::shared_ptr<Target>(const std::string& callers_token)> target_for;
    bool has_kuberay_routes = true;
    WebPage::Options page;  // KubeRay's routes use its `launch` too.
  };

  Gateway(IoLoop& loop, Fd listener, Options options);

  void UseTls(TlsServer tls) { server_.UseTls(std::move(tls)); }

 private:
  bool IsOwnHost(std::string_view authority) const;
  std::optional<HttpResponse> Screen(const HttpRequest& request);
  HttpResponse Refuse(int status, std::string_view reason, std::string_view target);
  Task<> Handle(Exchange& exchange);
  Task<std::optional<HttpResponse>> Answer(Exchange& exchange);
  HttpResponse AnswerOpenRoute(std::string_view path) const;

  IoLoop& loop_;
  Options options_;
  ListQueue lists_;
  WebPage page_;
  std::map<int, int64_t> replies_;  // By status.
  int64_t streams_ = 0;
  HttpServer server_;
};

}  // namespace heliostat
