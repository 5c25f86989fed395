// What the service planner and the engine tell each other about Ray Serve.

#pragma once

#include <map>
#include <optional>

#include "api/core/endpoint.h"
#include "base/time.h"

namespace heliostat {

// What the engine is to keep true of Ray Serve on one cluster, and to report on.
struct ServeGoal {
  // The port on which a ready pod would have a Serve proxy.
  struct Proxy {
    bool operator==(const Proxy&) const = default;

    Endpoint endpoint;
    bool is_head = false;
    bool takes_traffic = false;
  };

  // A Ray job that makes the proxies close each connection after its next response.
  struct Drain {
    bool operator==(const Drain&) const = default;

    std::string job_id;
    // If set, the job ends once this time has passed and the proxies are idle. Otherwise it ends at
    // once, and its effect lasts for some minutes.
    std::optional<Time> until;
  };

  bool operator==(const ServeGoal&) const = default;

  std::string cluster;
  Endpoint dashboard;
  std::string token_secret;  // The Secret with Ray's token, if it asks for one.
  Json config;               // Is null to leave Ray's config as it is.
  std::vector<Proxy> proxies;
  bool can_probe = true;  // Is false if the proxies speak HTTPS.
  std::optional<Drain> drain;
  bool is_urgent = false;  // A change is under way, so Ray is polled often.
};

struct ServeDeployment {
  bool operator==(const ServeDeployment&) const = default;

  std::string name;
  std::string status;
  std::string message;
  int64_t wanted = 0;  // These three count replicas.
  int64_t running = 0;
  int64_t stopping = 0;
  bool is_autoscaling = false;  // The load, and not the config, has set `wanted`.
  Json resources;               // What one replica needs: {resource: amount}.
};

struct ServeApplication {
  bool operator==(const ServeApplication&) const = default;

  std::string name;
  std::string status;
  std::string message;
  std::vector<ServeDeployment> deployments;
};

// The statuses of applications and deployments that Heliostat acts on.
namespace serve {
inline constexpr std::string_view kRunning = "RUNNING";
inline constexpr std::string_view kDeployFailed = "DEPLOY_FAILED";
inline constexpr std::string_view kUnhealthy = "UNHEALTHY";
}  // namespace serve

// The engine's latest findings about a ServeGoal.
struct ServeReport {
  bool operator==(const ServeReport&) const = default;

  ServeGoal asked;    // The goal as it was when Ray was asked.
  std::string error;  // Why Ray gave no answer, if it gave none.
  std::vector<ServeApplication> applications;
  bool holds_config = false;  // Ray has accepted `asked.config`, and `applications` are from it.
  std::string refusal;        // Why Ray can never accept that config.
  // By pod, whether its proxy is healthy. A pod is left out while that is in doubt.
  std::map<std::string, bool> proxies;
  std::string drain_status;  // Ray's status of the job `asked.drain`.
  std::string drain_message;
};

}  // namespace heliostat
