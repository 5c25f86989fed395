#pragma once

#include "backends/local/home.h"

namespace heliostat {

// A command's way to the local service. The service does not exit for idleness while one exists.
class ServiceLink {
 public:
  // The service tells whoever started it why it cannot start, by writing to this, and that it has
  // started, by closing it.
  static constexpr int kStartReport = 3;

  // A request for this makes the service exit, and leave its pods to the next.
  static constexpr std::string_view kRetirePath = "/retire";

  // Orders builds of this program: by version, and then by the time of its file.
  static std::string ThisBuild();

  static Result<ServiceLink> Open(const Home& home);

  // Starts the service if it is not running, or is of an earlier build. However many commands try
  // at once, one does.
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
