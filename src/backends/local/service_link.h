#pragma once

#include "backends/local/home.h"

namespace heliostat {

// Connects a command to the local service, which does not exit as idle while a ServiceLink exists.
class ServiceLink {
 public:
  // The service writes a startup error to this descriptor, or closes it once it has started.
  static constexpr int kStartupErrorFd = 3;

  // A request to this path makes the service exit and leave its pods to the next service.
  static constexpr std::string_view kShutdownPath = "/retire";

  // Returns this program's version and modification time, by which builds are ordered.
  static std::string ThisBuild();

  static Result<ServiceLink> Open(const Home& home);

  // Starts the service if it is not running or is an older build. If several commands try at once,
  // only one starts it.
  Result<Fd> Connect() const;

 private:
  ServiceLink(Home home, Fd clients_lock)
      : home_(std::move(home)), clients_lock_(std::move(clients_lock)) {}

  bool ServiceIsOutdated() const;
  Result<> StartService() const;

  Home home_;
  Fd clients_lock_;
};

}  // namespace heliostat
