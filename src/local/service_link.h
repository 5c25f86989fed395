#pragma once

#include "local/home.h"

namespace heliostat {

// A command's way to the local service. The service does not exit for idleness while one exists.
class ServiceLink {
 public:
  // The service tells whoever started it why it cannot start, by writing to this, and that it has
  // started, by closing it.
  static constexpr int kStartReport = 3;

  static Result<ServiceLink> Open(const Home& home);

  // Starts the service if it is not running. However many commands try at once, one does.
  Result<Fd> Connect() const;

 private:
  ServiceLink(Home home, Fd presence) : home_(std::move(home)), presence_(std::move(presence)) {}

  Result<> StartService() const;

  Home home_;
  Fd presence_;
};

}  // namespace heliostat
