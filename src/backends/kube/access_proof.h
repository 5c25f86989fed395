// Tells the operator a caller's rights, although the API server does not forward the caller's name.
// The caller creates an AccessProof, which an admission policy admits only if RBAC grants the
// rights that it claims. The proof is named by the hash of a secret, which the caller then sends.
#pragma once

#include <map>
#include <string>

#include "base/async/event_loop.h"
#include "base/async/task_group.h"
#include "store/object_store.h"

namespace heliostat {

// The Service and the Role are in the operator's namespace. The Role allows port-forwarding to the
// leader's pod, so callers also read it to learn which pod that is.
inline constexpr const char* kHistoryService = "heliostat-history";
inline constexpr const char* kHistoryLeaderRole = "heliostat-history-leader";
inline constexpr int kHistoryPort = 8084;

inline constexpr std::string_view kProofHeader = "X-Heliostat-Proof";

// Creates a proof of `rights` in the namespace `target`, and returns its secret. Fails with kDenied
// unless the caller has all of the rights.
Async<std::string> MakeProof(ObjectStore& store, std::string operator_ns, std::string target,
                             Strings rights);

class ProofChecker {
 public:
  ProofChecker(EventLoop& loop, ObjectStore& store, std::string own_ns);

  // Returns whether Check has redeemed `secret` and the grant has not expired.
  bool Knows(std::string_view secret) const;
  // Returns the rights that `secret` proves in `target`, or kExpired if it has no valid proof.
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
