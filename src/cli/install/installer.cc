#include "cli/install/installer.h"

#include <set>

#include "api/core/conditions.h"
#include "api/core/pod.h"
#include "api/crd.h"
#include "base/async/signal.h"
#include "cli/output/console.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr Kind kCrd = Kind::kCustomResourceDefinition;

void PrintOutcome(Kind kind, const std::string& name, std::string_view outcome) {
  Print(Format("{}/{} {}\n", Lower(NameOf(kind)), name, outcome));
}

Async<std::string> Update(ObjectStore& store, Kind kind, const Object& existing, Json patch) {
  CO_TRY_ASSIGN(const Object patched, co_await store.Patch(kind, existing.key(), std::move(patch)));
  co_return patched.version() == existing.version() ? "unchanged" : "configured";
}

Async<> AwaitEstablished(Target& target, Object crd) {
  while (!ConditionHolds(crd["status"], "Established")) {
    co_await target.loop().Sleep(50ms);
    CO_TRY_ASSIGN(crd, co_await target.store().Get(kCrd, crd.key()));
  }
  co_return {};
}

bool IsRolledOut(const Object& deployment) {
  const JsonView status = deployment["status"];
  const auto is_complete = [&](std::string_view count) {
    return status[count].Int() == deployment["spec"]["replicas"].Int();
  };
  return status["observedGeneration"].Int() == deployment["metadata"]["generation"].Int() &&
         is_complete("replicas") && is_complete("updatedReplicas") && is_complete("readyReplicas");
}

std::string DescribeRollout(const Object& deployment, const Objects& pods) {
  for (const Object& pod : pods) {
    if (!IsReady(pod) && !pod.is_deleting())
      return DescribeStuckPod(pod).value_or(Format("pod {} is {}", pod.name(), PodStatusWord(pod)));
  }
  return FindCondition(deployment["status"], "ReplicaFailure")["message"].Text(
      "its pods are starting");
}

// Names a field of a stored object that `crd` would drop, or returns "" if there is none.
Async<std::string> DescribeLoss(ObjectStore& store, Kind kind, const Object& crd) {
  std::string loss;
  CO_TRY(co_await store.List({kind}, [&](const Object& object) {
    if (const auto field = loss.empty() ? FieldDroppedBy(crd.view(), object.view()) : std::nullopt)
      loss = Format("{} {}/{} would lose {}", NameOf(kind), object.ns(), object.name(), *field);
  }));
  co_return loss;
}

Async<std::string> InstallCrd(Target& target, Kind kind, const Object& wanted, bool replaces_any) {
  ObjectStore& store = target.store();
  const Result<Object> existing = co_await store.Get(kCrd, wanted.key());
  if (FailedWith(existing, Code::kNotFound)) {
    CO_TRY_ASSIGN(Object created, co_await store.Create(kCrd, wanted.json()));
    CO_TRY(co_await WithTimeout(target.loop(), 1min, AwaitEstablished(target, std::move(created))));
    co_return "created";
  }
  CO_TRY(existing);
  const bool is_kuberays = !existing->Annotation("controller-gen.kubebuilder.io/version").empty() ||
                           (*existing)["spec"]["versions"].Items().size() > 1;
  std::string loss;
  if (replaces_any || !is_kuberays) {
    CO_TRY_ASSIGN(loss, co_await DescribeLoss(store, kind, wanted));
    if (loss.empty()) co_return co_await Update(store, kCrd, *existing, wanted.json());
  }
  if (replaces_any)
    co_return Fail(Code::kConflict, "{} is not replaced, because {}", wanted.name(), loss);

  // Helm, Argo CD or Flux must not delete this CRD when it disappears from their chart.
  Json patch;
  for (const auto& [key, value] : KeepAnnotations()) {
    const std::string present = existing->Annotation(key);
    const bool is_list = value.contains(',') && !present.empty();
    if (!present.contains(value))
      At(patch, {"metadata", "annotations", key}) = is_list ? present + "," + value : value;
  }
  if (!patch.is_null()) CO_TRY(co_await store.Patch(kCrd, wanted.key(), std::move(patch)));
  co_return loss.empty() ? "left as it is" : "left as it is, because " + loss;
}

Async<std::string> InstallObject(ObjectStore& store, Kind kind, Json wanted) {
  const Result<Object> existing = co_await store.Get(kind, KeyOf(wanted));
  if (FailedWith(existing, Code::kNotFound)) {
    CO_TRY(co_await store.Create(kind, std::move(wanted)));
    co_return "created";
  }
  if (kind == Kind::kNamespace || kind == Kind::kPersistentVolumeClaim) {
    if (!FailedWith(existing, Code::kDenied)) CO_TRY(existing);
    co_return "left as it is";
  }
  CO_TRY(existing);
  if (kind == Kind::kValidatingWebhookConfiguration) {
    // The operator has written its certificate here.
    CopyFields(At(MakeArray(At(wanted, {"webhooks"})).front(), {"clientConfig"}),
               (*existing)["webhooks"][0]["clientConfig"], "caBundle");
  }
  if (kind == Kind::kDeployment) {
    // These fields depend on history's storage. `At` adds a missing one as null, which removes it.
    At(wanted, {"spec", "strategy"});
    At(wanted, {"spec", "template", "spec", "volumes"});
    At(wanted, {"spec", "template", "spec", "securityContext", "fsGroup"});
  }
  co_return co_await Update(store, kind, *existing, std::move(wanted));
}

using Names = std::set<std::pair<Kind, Key>>;

// Returns the roles, the bindings and the webhook that any installation in the namespace may have
// made.
Async<Names> FindGrants(ObjectStore& store, const Installation& installation) {
  Names found;
  for (const auto& [kind, object] : installation.HistoryObjects()) {
    if (kind == Kind::kRole || kind == Kind::kRoleBinding) found.emplace(kind, KeyOf(object));
  }
  const Result<Object> webhook =
      co_await store.Get(Kind::kValidatingWebhookConfiguration, {.name = "heliostat-webhook"});
  if (webhook &&
      (*webhook)["webhooks"][0]["clientConfig"]["service"]["namespace"].Text() == installation.ns) {
    for (const auto& [kind, object] : installation.WebhookObjects())
      found.emplace(kind, KeyOf(object));
  }
  for (const auto& [binding_kind, role_kind] :
       {std::pair(Kind::kClusterRoleBinding, Kind::kClusterRole),
        std::pair(Kind::kRoleBinding, Kind::kRole)}) {
    CO_TRY_ASSIGN(
        const Objects bindings,
        co_await store.ListAll({.kind = binding_kind,
                                .labels = Format("app.kubernetes.io/name={}", kOperatorName),
                                .name = kOperatorName}));
    for (const Object& binding : bindings) {
      if (binding["subjects"][0]["namespace"].Text() != installation.ns) continue;
      found.emplace(binding_kind, binding.key());
      found.emplace(role_kind, binding.key());
    }
  }
  co_return found;
}

}  // namespace

Async<> InstallCrds(Target& target, bool replaces_any) {
  for (const Kind kind : kRayKinds) {
    const Object wanted(BuildCrd(kind));
    const Result<std::string> outcome = co_await InstallCrd(target, kind, wanted, replaces_any);
    // A user who installs for only some namespaces may have no cluster-wide permissions.
    const bool is_served =
        !FailedWith(co_await target.store().Get(kind, {target.ns(), "any"}), Code::kInvalid);
    if (!FailedWith(outcome, Code::kDenied) || replaces_any || !is_served) CO_TRY(outcome);
    PrintOutcome(kCrd, wanted.name(),
                 outcome ? *outcome : "left as it is: " + outcome.error().message);
  }
  co_return {};
}

Async<> InstallOperator(Target& target, const Installation& installation) {
  ObjectStore& store = target.store();
  Names wanted;
  for (const auto& [kind, object] : installation.Objects()) {
    CO_TRY_ASSIGN(const std::string outcome, co_await InstallObject(store, kind, object));
    PrintOutcome(kind, KeyOf(object).name, outcome);
    wanted.emplace(kind, KeyOf(object));
  }
  const Result<Names> grants = co_await FindGrants(store, installation);
  if (FailedWith(grants, Code::kDenied)) {
    Say("cannot remove the permissions of any earlier installation: {}", grants.error().message);
    co_return {};
  }
  CO_TRY(grants);
  for (const auto& [kind, key] : *grants) {
    if (wanted.contains({kind, key})) continue;
    const Result<Object> deleted = co_await store.Delete(kind, key, "");
    if (FailedWith(deleted, Code::kNotFound)) continue;
    CO_TRY(deleted);
    PrintOutcome(kind, key.name, key.ns.empty() ? "deleted" : "deleted from namespace " + key.ns);
  }
  co_return {};
}

Async<> AwaitOperator(Target& target, const Installation& installation) {
  constexpr Duration kPatience = 10min;
  ObjectStore& store = target.store();
  const Time deadline = target.loop().Now() + kPatience;
  const std::string selector = Format("app.kubernetes.io/name={}", kOperatorName);
  std::string last_said;
  while (target.loop().Now() < deadline) {
    CO_TRY_ASSIGN(const Object deployment,
                  co_await store.Get(Kind::kDeployment, {installation.ns, kOperatorName}));
    if (IsRolledOut(deployment)) {
      Say("the operator is ready");
      co_return {};
    }
    CO_TRY_ASSIGN(const Objects pods,
                  co_await store.ListAll({Kind::kPod, installation.ns, selector}));
    const std::string state = DescribeRollout(deployment, pods);
    if (std::exchange(last_said, state) != state) Say("waiting for the operator: {}", state);
    co_await target.loop().Sleep(500ms);
  }
  co_return Fail(Code::kUnavailable, "the operator is not ready after {}: {}",
                 FormatDuration(kPatience), last_said);
}

}  // namespace heliostat
