#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/target.h"

namespace heliostat {

// The way to the history and the code that the local service or the operator keeps. Calls fail with
// kNotFound where none is kept.
class ArchiveLink {
 public:
  // On Kubernetes it proves the first of `claims` that the caller can, in the namespace of the
  // first call. `need` says what the last of them takes, as in "history takes the right to list
  // rayjobs".
  ArchiveLink(Target& target, std::vector<Strings> claims, std::string need)
      : target_(target), claims_(std::move(claims)), need_(std::move(need)) {}

  // `route` comes after the namespace, which may be empty. With a `body` it is a POST.
  Async<std::string> Call(std::string ns, std::string route,
                          std::optional<std::string> body = std::nullopt);

 private:
  Async<> Prove(std::string ns);
  // To the operator that leads now.
  Task<std::unique_ptr<Http>> Connect();

  Target& target_;
  std::vector<Strings> claims_;
  std::string need_;
  std::string proof_;
  std::shared_ptr<Http> operator_;
};

}  // namespace heliostat
