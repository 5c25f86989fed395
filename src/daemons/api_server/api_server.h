#pragma once

#include "client/local_launch.h"
#include "client/target.h"
#include "net/listen_address.h"

namespace heliostat {

// The flags of `heliostat serve`, which docs/reference/api-server.md describes.
struct ApiServerConfig {
  ListenAddress address;
  std::string auth = "token";
  std::string token_file;
  std::string certificate_file;
  std::string key_file;
  Strings hosts;
  KubeOptions cluster;
  LaunchOptions launch;
};

// Serves the web page and KubeRay's REST routes until SIGTERM or SIGINT.
Async<> RunApiServer(IoLoop& loop, const ApiServerConfig& config, const Listener& listener,
                     std::function<void(const std::string& url)> on_listening);

}  // namespace heliostat
