// How the operator learns what a caller may do, though the API server does not pass on who it is.
// The caller creates an AccessProof, which an admission policy lets through only if RBAC grants
// what it claims. Its name is the hash of a secret, which the caller then shows.
#pragma once

#include <map>
#include <string>

#include "base/async/event_loop.h"
#include "base/async/task_group.h"
#include "store/object_store.h"

namespace heliostat {

// Both are in the operator's namespace. The Role lets callers forward a port of the leader's pod,
// and so tells them which pod that is.
inline constexpr const char* kHistoryService = "heliostat-history";
inline constexpr const char* kHistoryLeaderRole = "heliostat-history-leader";
inline constexpr int kHistoryPort = 8084;

inline constexpr std::string_view kProofHeader = "X-Heliostat-Proof";

// Claims `rights` in the namespace `target`, and gives the secret that stands for them. It fails
// with kDenied unless the caller has them all.
Async<std::string> MakeProof(ObjectStore& store, std::string operator_ns, std::string target,
                             Strings rights);

class ProofChecker {
 public:
  ProofChecker(EventLoop& loop, ObjectStore& store, std::string own_ns);

  // Whether Check has accepted it, not long ago.
  bool Knows(std::string_view secret) const;
  // The rights that `secret` has proved in `target`. It fails with kExpired if it proves nothing.
  Async<Strings> Check(std::string secret, std::string target);

 private:
  struct Grant {
    std::string target;
    Strings rights;
    Time expiry;
  };

  Async<Grant> Redeem(std::string name);
  Async<> CheckPolicy();
  Task<> DeleteExpired();

  EventLoop& loop_;
  ObjectStore& store_;
  std::string ns_;
  std::map<std::string, Grant> grants_;  // By the proof's name.
  TaskGroup cleanup_;
};

}  // namespace heliostat
