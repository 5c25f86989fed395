#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/target.h"

namespace heliostat {

// An HTTP client for the history and code that the local service or the operator stores. Calls fail
// with kNotFound if neither is stored.
class ArchiveLink {
 public:
  // On Kubernetes, the link creates an AccessProof for the first of `claims` that RBAC allows the
  // user, in the namespace of each call. `need` starts the error message if RBAC allows none,
  // as in "reading history needs permission to list rayjobs".
  ArchiveLink(Target& target, std::vector<Strings> claims, std::string need)
      : target_(target), claims_(std::move(claims)), need_(std::move(need)) {}

  // `route` comes after the namespace, which may be empty. With a `body` it is a POST.
  Async<std::string> Call(std::string ns, std::string route,
                          std::optional<std::string> body = std::nullopt);

 private:
  // Returns the secret of a new proof.
  Async<std::string> Prove(std::string ns);
  // Connects to the local service, or to the operator's current leader.
  Task<std::unique_ptr<Http>> Connect();

  Target& target_;
  std::vector<Strings> claims_;
  std::string need_;
};

}  // namespace heliostat
