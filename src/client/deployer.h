#pragma once

#include <optional>

#include "api/manifest.h"
#include "client/local_launch.h"
#include "client/target.h"

namespace heliostat {

// Checks manifests, and creates or updates their objects on a target.
class Deployer {
 public:
  struct Applied {
    Object object;
    std::string_view outcome;  // "created", "configured" or "unchanged".
  };

  Deployer(Target& target, LaunchOptions options) : target_(target), options_(std::move(options)) {}

  // Turns ShipCode off, for manifests whose annotations name shipped code already.
  void KeepCode() { ships_code_ = false; }
  // Uses an earlier run's launch, instead of building one from the flags and this process.
  void Reuse(Launch launch) { launch_ = std::move(launch); }
  // Set by `Prepare`, if pods are to run on this machine.
  const std::optional<Launch>& launch() const { return launch_; }

  // Finds what would keep the set from running, before anything is created, and says what will be
  // approximated. It also puts the set in the order in which to apply it.
  Async<> Prepare(ManifestSet& set);

  // Uploads the local code of each job and service in `set`. Call Prepare first.
  Async<> ShipCode(ManifestSet& set);

  Async<Object> Create(const Manifest& manifest);
  // Checks one object as `Prepare` does, and creates it. The failure lists all that is wrong.
  Async<Object> CheckAndCreate(Json object);
  // As `kubectl apply`: fields that the last applied manifest had, and this one lacks, are removed.
  Async<Applied> Apply(const Manifest& manifest);

 private:
  Async<> FindMissingReferences(ManifestSet& set);
  Result<> PrepareLaunch(const ManifestSet& set);

  Target& target_;
  LaunchOptions options_;
  std::optional<Launch> launch_;
  bool ships_code_ = true;
};

}  // namespace heliostat
