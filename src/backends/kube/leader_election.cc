#include "backends/kube/leader_election.h"

#include "base/async/signal.h"
#include "base/log.h"

namespace heliostat {
namespace {

constexpr Seconds kLeaseDuration = 15s;
// The deadline is shorter than the lease, so that a leader stops before another may take over.
constexpr Duration kRenewDeadline = 10s;
constexpr Duration kRenewInterval = 2s;
constexpr Duration kStandbyInterval = 1s;

}  // namespace

Async<bool> LeaderElection::AcquireOrRenew() {
  const Time now = loop_.Now();
  const Duration began = loop_.Uptime();
  const Result<Object> found = co_await store_.Get(Kind::kLease, key_);
  if (!FailedWith(found, Code::kNotFound)) CO_TRY(found);
  const Object current = found.value_or(Object());
  if (current["spec"].json() != observed_spec_) {
    observed_spec_ = current["spec"].json();
    observed_at_ = loop_.Uptime();
  }
  const std::string holder = current["spec"]["holderIdentity"].Text();
  const Seconds length(current["spec"]["leaseDurationSeconds"].Int().value_or(0));
  if (!holder.empty() && holder != identity_ && began < observed_at_ + length) co_return false;

  Json lease = current ? current.json() : NewObject(Kind::kLease, key_);
  JsonObject& spec = MakeObject(At(lease, {"spec"}));
  if (holder != identity_) {
    spec["acquireTime"] = FormatMicroTime(now);
    spec["leaseTransitions"] = current["spec"]["leaseTransitions"].Int().value_or(-1) + 1;
  }
  spec["holderIdentity"] = identity_;
  spec["leaseDurationSeconds"] = kLeaseDuration.count();
  spec["renewTime"] = FormatMicroTime(now);
  const Result<Object> stored = co_await (current ? store_.Replace(Kind::kLease, std::move(lease))
                                                  : store_.Create(Kind::kLease, std::move(lease)));
  if (FailedWith(stored, Code::kConflict) || FailedWith(stored, Code::kAlreadyExists))
    co_return false;
  CO_TRY(stored);
  renewed_at_ = began;
  co_return true;
}

Task<bool> LeaderElection::TryAcquireOrRenew(Duration limit) {
  const Result<bool> claimed = co_await WithTimeout(loop_, limit, AcquireOrRenew());
  const std::string error = claimed ? "" : claimed.error().message;
  if (std::exchange(last_error_, error) != error && !claimed) {
    LogWarning("cannot claim the Lease {}/{}: {}", key_.ns, key_.name, error);
  }
  co_return claimed.value_or(false);
}

Task<> LeaderElection::Acquire() {
  while (!co_await TryAcquireOrRenew(kRenewDeadline / 2)) co_await loop_.Sleep(kStandbyInterval);
}

Task<> LeaderElection::Hold() {
  const auto time_left = [this] {
    return renewed_at_.value_or(-kRenewDeadline) + kRenewDeadline - loop_.Uptime();
  };
  while (time_left() > kRenewInterval) {
    co_await loop_.Sleep(kRenewInterval);
    const bool renewed = co_await TryAcquireOrRenew(time_left());
    const std::string holder = JsonView(observed_spec_)["holderIdentity"].Text();
    if (!renewed && !holder.empty() && holder != identity_) co_return;
  }
}

Task<> LeaderElection::Release() {
  const auto release = [this]() -> Async<> {
    CO_TRY_ASSIGN(const Object current, co_await store_.Get(Kind::kLease, key_));
    if (current["spec"]["holderIdentity"].Text() != identity_) co_return {};
    Json lease = current.json();
    At(lease, {"spec", "holderIdentity"}) = "";
    At(lease, {"spec", "leaseDurationSeconds"}) = 1;
    CO_TRY(co_await store_.Replace(Kind::kLease, std::move(lease)));
    co_return {};
  };
  // A renewal that is still in flight may cause a conflict, so try twice.
  for (int tries = 0; tries < 2 && renewed_at_; ++tries) {
    if (!FailedWith(co_await WithTimeout(loop_, kRenewInterval, release()), Code::kConflict)) break;
  }
}

}  // namespace heliostat
