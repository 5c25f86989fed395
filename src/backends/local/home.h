#pragma once

#include <string>

#include "base/os/files.h"

namespace heliostat {

// The folder in which local mode keeps its state. docs/internals/formats.md describes the contents.
class Home {
 public:
  // Opens HELIOSTAT_HOME, or else the user's XDG state folder, and creates it if it is missing.
  static Result<Home> Open();

  Home(Path root, Path config) : root_(std::move(root)), config_(std::move(config)) {}

  const Path& root() const { return root_; }
  // This file is in HELIOSTAT_HOME if that is set, or else in the user's XDG config folder.
  const Path& config() const { return config_; }
  Path last_good_config() const { return root_ / "last-good-config.yaml"; }
  Path store() const { return root_ / "store.db"; }
  Path archive() const { return root_ / "history"; }
  Path pods() const { return root_ / "pods"; }
  // Holds a namespace's PersistentVolumeClaims, and other volumes that outlive a pod.
  Path volumes(const std::string& ns) const { return root_ / "volumes" / ns; }
  Path networks() const { return root_ / "networks"; }
  Path load_balancers() const { return root_ / "load-balancers"; }
  Path own_python() const { return root_ / "python"; }  // Created by `heliostat setup`.
  Path checked_pythons() const { return root_ / "checked"; }
  Path mount_points() const { return root_ / "mount-points"; }

  Path api_token() const { return root_ / "api-token"; }
  Path socket() const { return root_ / "service.sock"; }
  Path service_pid() const { return root_ / "service.pid"; }
  Path service_build() const { return root_ / "service.build"; }
  Path service_log() const { return root_ / "service.log"; }
  // These locks are held by the service, by the command that starts it, and (shared) by clients.
  Path service_lock() const { return root_ / "service.lock"; }
  Path start_lock() const { return root_ / "start.lock"; }
  Path clients_lock() const { return root_ / "clients.lock"; }

 private:
  Path root_;
  Path config_;
};

// The folder of one pod, which the service and the pod's supervisor share.
class PodFolder {
 public:
  explicit PodFolder(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }
  Path recipe() const { return root_ / "pod.json"; }
  Path status() const { return root_ / "status.json"; }
  Path socket() const { return root_ / "control.sock"; }
  Path logs() const { return root_ / "logs"; }
  Path log(const std::string& container) const { return logs() / (container + ".log"); }
  // Holds the files that the pod's containers see, and is removed when they end.
  Path files() const { return root_ / "files"; }
  // The folder with the autoscaler's token and the server's certificate, and the server's key.
  Path account() const { return files() / "account"; }
  Path account_key() const { return files() / "account.key"; }

 private:
  Path root_;
};

}  // namespace heliostat
