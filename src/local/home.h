#pragma once

#include <string>

#include "base/files.h"

namespace heliostat {

// Where local mode keeps its state. docs/storage.md describes what is in it.
class Home {
 public:
  // HELIOSTAT_HOME, or else the user's XDG state folder. It is made if it is missing.
  static Result<Home> Open();

  explicit Home(Path root) : root_(std::move(root)) {}

  const Path& root() const { return root_; }
  Path store() const { return root_ / "store.db"; }
  Path driver_logs() const { return root_ / "logs"; }
  Path pods() const { return root_ / "pods"; }
  Path networks() const { return root_ / "networks"; }
  Path checked_pythons() const { return root_ / "checked"; }
  Path mount_points() const { return root_ / "mount-points"; }

  Path socket() const { return root_ / "service.sock"; }
  Path service_pid() const { return root_ / "service.pid"; }
  Path service_log() const { return root_ / "service.log"; }
  // Held by the service; by the command that is starting it; and, shared, by every command.
  Path service_lock() const { return root_ / "service.lock"; }
  Path start_lock() const { return root_ / "start.lock"; }
  Path clients_lock() const { return root_ / "clients.lock"; }

 private:
  Path root_;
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
  // Everything that the pod's containers see and that goes with them.
  Path files() const { return root_ / "files"; }

 private:
  Path root_;
};

}  // namespace heliostat
