#include "backends/kube/access_proof.h"

#include "base/encoding.h"

namespace heliostat {
namespace {

// A proof must be redeemed within the first time limit, and its rights then last for the second.
constexpr Duration kRedeemTimeout = 1min;
constexpr Duration kGrantLifetime = 5min;

std::string NameFor(std::string_view secret) { return Hex(Sha256(secret)); }

Json NewProof(const Key& key, const std::string& target, const Strings& rights) {
  Json proof = NewObject(Kind::kAccessProof, key);
  At(proof, {"spec"}) = JsonObject{{"target", target}, {"rights", ToJson(rights)}};
  return proof;
}

}  // namespace

Async<std::string> MakeProof(ObjectStore& store, std::string operator_ns, std::string target,
                             Strings rights) {
  std::string secret = Hex(RandomBytes(32));
  CO_TRY(co_await store.Create(
      Kind::kAccessProof, NewProof({std::move(operator_ns), NameFor(secret)}, target, rights)));
  co_return secret;
}

ProofChecker::ProofChecker(EventLoop& loop, ObjectStore& store, std::string own_ns)
    : loop_(loop), store_(store), ns_(std::move(own_ns)) {
  cleanup_.Spawn(DeleteExpired());
}

bool ProofChecker::Knows(std::string_view secret) const {
  const auto found = grants_.find(NameFor(secret));
  return found != grants_.end() && found->second.expiry >= loop_.Now();
}

Async<Strings> ProofChecker::Check(std::string secret, std::string target) {
  const Failure unproved =
      Fail(Code::kExpired, "the request has no valid {} for that namespace", kProofHeader);
  if (secret.empty()) co_return unproved;
  const std::string name = NameFor(secret);
  if (!grants_.contains(name)) {
    Result<Grant> redeemed = co_await Redeem(name);
    if (FailedWith(redeemed, Code::kNotFound)) co_return unproved;
    CO_TRY_ASSIGN(grants_[name], std::move(redeemed));
  }
  const Grant& grant = grants_.at(name);
  if (grant.expiry < loop_.Now() || grant.target != target) co_return unproved;
  co_return grant.rights;
}

Async<ProofChecker::Grant> ProofChecker::Redeem(std::string name) {
  CO_TRY_ASSIGN(const Object proof,
                co_await store_.Get(Kind::kAccessProof, {ns_, std::move(name)}));
  std::ignore = co_await store_.Delete(Kind::kAccessProof, proof.key(), proof.uid());
  CO_TRY(co_await CheckPolicy());
  const bool is_fresh = loop_.Now() - proof.created() < kRedeemTimeout;
  co_return Grant{proof["spec"]["target"].Text(), proof["spec"]["rights"].TextItems(),
                  is_fresh ? loop_.Now() + kGrantLifetime : Time()};
}

// Checks that the admission policy is in force, because without it a proof could claim any right.
Async<> ProofChecker::CheckPolicy() {
  const Key key{ns_, NameFor(RandomBytes(32))};
  const Result<Object> made =
      co_await store_.Create(Kind::kAccessProof, NewProof(key, ns_, {"impossible"}));
  if (!made && made.error().message.contains("there is no such right")) co_return {};
  CO_TRY(made);
  std::ignore = co_await store_.Delete(Kind::kAccessProof, key, "");
  co_return Fail(
      Code::kDenied,
      "the admission policy heliostat-access-proofs is not in force; install the operator again");
}

Task<> ProofChecker::DeleteExpired() {
  while (true) {
    co_await loop_.Sleep(kRedeemTimeout);
    std::erase_if(grants_, [this](const auto& entry) { return entry.second.expiry < loop_.Now(); });
    const Objects proofs = (co_await store_.ListAll({Kind::kAccessProof, ns_})).value_or(Objects());
    for (const Object& proof : proofs) {
      if (loop_.Now() - proof.created() > kRedeemTimeout)
        std::ignore = co_await store_.Delete(Kind::kAccessProof, proof.key(), proof.uid());
    }
  }
}

}  // namespace heliostat
