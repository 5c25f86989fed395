#include "client/deployer.h"

#include <algorithm>
#include <map>
#include <set>

#include "api/job/spec.h"
#include "api/labels.h"
#include "api/validation.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "client/code_shipping.h"
#include "client/manifest_files.h"
#include "plan/references.h"
#include "plan/support.h"

namespace heliostat {
namespace {

bool MakesPods(const Manifest& manifest) {
  return OwnClusterSpec(manifest.kind, manifest.object).exists();
}

// Returns the field names of `value`, with a zero in place of each value that is not a mapping.
Json FieldNamesOf(JsonView value) {
  Json names = 0;
  for (const auto& [name, field] : value.Fields()) At(names, {name}) = FieldNamesOf(field);
  return names;
}

// Notes which fields are being applied, so that a later apply can remove them. An object that is
// too large for kubectl's annotation gets ours, which has the names alone.
Result<> RecordAppliedFields(Json& object) {
  // Kubernetes allows an object 256 KiB of annotations.
  constexpr size_t kLongestRecord = size_t{200} << 10U;
  std::string record = WriteJson(object);
  const bool is_large = record.size() > kLongestRecord;
  if (is_large) record = WriteJson(FieldNamesOf(object));
  if (record.size() > kLongestRecord) {
    return Fail(Code::kInvalid, "the keys of {} take over 200 KiB; split it into several objects",
                JsonView(object)["metadata"]["name"].Text());
  }
  At(object, {"metadata", "annotations",
              is_large ? annotation::kAppliedFields : annotation::kLastApplied}) = record;
  return {};
}

// Removes the fields that only a server writes, since a manifest may come from `get -o yaml`.
Result<Json> WantedObject(const Manifest& manifest) {
  Json object = manifest.object;
  MakeObject(object).erase("status");
  Json& metadata = At(object, {"metadata"});
  for (const std::string& field :
       Words("uid resourceVersion generation creationTimestamp deletionTimestamp "
             "deletionGracePeriodSeconds managedFields")) {
    MakeObject(metadata).erase(field);
  }
  JsonObject& annotations = MakeObject(At(metadata, {"annotations"}));
  annotations.erase(annotation::kLastApplied);
  annotations.erase(annotation::kAppliedFields);
  annotations.erase(annotation::kLaunch);
  annotations.erase(annotation::kIsolation);
  if (manifest.kind == Kind::kSecret) ApplyDefaults(manifest.kind, object);
  QuoteFractions(manifest.kind, object);
  TRY(RecordAppliedFields(object));
  return object;
}

// Adds a null to `patch` for each field that `last` has and `patch` does not.
void AddRemovals(JsonView last, Json& patch) {
  if (!patch.is_object()) return;
  for (const auto& [name, value] : last.Fields()) {
    Json& field = At(patch, {name});
    // Others add labels and annotations of their own, which must stay.
    if (field.is_null() && (name == "labels" || name == "annotations")) field.emplace_object();
    AddRemovals(value, field);
  }
}

}  // namespace

Async<> Deployer::Prepare(ManifestSet& set) {
  AddRefusals(set, target_.settings().can);
  if (set.errors.empty()) CO_TRY(co_await FindMissingReferences(set));
  CO_TRY(ReportFindings(set, target_.listener()));
  if (!target_.is_local() && options_.any()) {
    co_return Fail(
        Code::kInvalid,
        "--python, --env, --env-file and --isolation are for local pods; on Kubernetes, use the "
        "image and `env`");
  }
  CO_TRY(PrepareLaunch(set));

  std::vector<Manifest> ordered;
  for (const Kind kind : kManifestKinds) {
    for (Manifest& manifest : set.manifests) {
      if (manifest.kind == kind) ordered.push_back(std::move(manifest));
    }
  }
  set.manifests = std::move(ordered);
  co_return {};
}

Async<> Deployer::ShipCode(ManifestSet& set) {
  for (Manifest& manifest : set.manifests) {
    if (manifest.kind == Kind::kRayService) CO_TRY(co_await ShipServiceCode(target_, manifest));
    if (!ships_code_ || !HasJobSpec(manifest.kind)) continue;
    // In a manifest that came from `get -o yaml`, these annotations name old code.
    JsonObject& annotations = MakeObject(At(manifest.object, {"metadata", "annotations"}));
    annotations.erase(annotation::kCode);
    annotations.erase(annotation::kCodeDigest);
    CO_TRY(co_await ShipJobCode(target_, manifest));
  }
  co_return {};
}

Async<> Deployer::FindMissingReferences(ManifestSet& set) {
  std::map<std::pair<Kind, Key>, bool> existence;
  for (const Manifest& manifest : set.manifests)
    existence[{manifest.kind, KeyOf(manifest.object)}] = true;
  for (const Manifest& manifest : set.manifests) {
    const std::string ns = KeyOf(manifest.object).ns;
    for (const auto& [kind, name] : References(manifest.kind, manifest.object)) {
      const std::pair<Kind, Key> reference{kind, {ns, name}};
      if (existence.contains(reference)) continue;
      // Not everyone who may start a job may read its Secrets.
      const Result<Object> found = co_await target_.store().Get(reference.first, reference.second);
      if (!FailedWith(found, Code::kNotFound) && !FailedWith(found, Code::kDenied)) CO_TRY(found);
      existence[reference] = !FailedWith(found, Code::kNotFound);
    }
    const auto exists = [&](Kind kind, const std::string& name) {
      return existence[{kind, {ns, name}}];
    };
    for (Problem& problem : MissingReferences(manifest.kind, manifest.object, exists)) {
      set.errors.push_back({manifest.origin, std::move(problem)});
    }
  }
  co_return {};
}

Result<> Deployer::PrepareLaunch(const ManifestSet& set) {
  Strings notes;
  Capabilities can = target_.settings().can;
  if (target_.is_local() && std::ranges::any_of(set.manifests, MakesPods)) {
    TRY_ASSIGN(launch_, launch_ ? Recheck(*launch_, set, notes)
                                : ChooseLaunch(options_, set, target_.listener(), notes));
    can.autoscaler = can.proxies_on_workers = launch_->isolation == Isolation::kNamespaces;
    for (const auto& [claim, folder] : launch_->claims) can.claims.push_back(claim);
  }
  for (const Manifest& manifest : set.manifests)
    std::ranges::move(Approximations(manifest.kind, manifest.object, can),
                      std::back_inserter(notes));
  std::set<std::string> seen;
  std::erase_if(notes, [&](const std::string& note) { return !seen.insert(note).second; });
  if (!notes.empty()) {
    target_.listener().Notice("on this {}{}:\n  {}", target_.is_local() ? "machine" : "cluster",
                              launch_ ? ", with " + launch_->python.native() : "",
                              Join(notes, "\n  "));
  }
  return {};
}

Async<Object> Deployer::Create(const Manifest& manifest) {
  ObjectStore& store = target_.store();
  CO_TRY_ASSIGN(Json object, WantedObject(manifest));
  if (!launch_ || !MakesPods(manifest))
    co_return co_await store.Create(manifest.kind, std::move(object));

  const Key secret{KeyOf(manifest.object).ns, "launch-" + Hex(RandomBytes(8))};
  launch_->token = Hex(RandomBytes(32));
  CO_TRY(co_await store.Create(Kind::kSecret, launch_->ToSecret(secret)));
  At(object, {"metadata", "annotations", annotation::kIsolation}) = NameOf(launch_->isolation);
  At(object, {"metadata", "annotations", annotation::kLaunch}) = secret.name;
  Result<Object> created = co_await store.Create(manifest.kind, std::move(object));
  if (created) {
    Json ownership;
    SetController(ownership, manifest.kind, *created);
    CO_TRY(co_await store.Patch(Kind::kSecret, secret, std::move(ownership)));
  } else if (!FailedWith(created, Code::kUnavailable)) {
    std::ignore = co_await store.Delete(Kind::kSecret, secret, "");
  }
  co_return created;
}

Async<Object> Deployer::CheckAndCreate(Json object) {
  ManifestSet set;
  set.Add(std::move(object), Origin());
  AddRefusals(set, target_.settings().can);
  if (set.errors.empty()) CO_TRY(co_await FindMissingReferences(set));
  Problems problems;
  for (const Finding& finding : set.errors) problems.push_back(finding.problem);
  for (const Finding& finding : set.skipped) problems.push_back(finding.problem);
  if (!problems.empty()) co_return Fail(Code::kInvalid, "{}", Summarize(problems));
  CO_TRY(PrepareLaunch(set));
  co_return co_await Create(set.manifests.front());
}

Async<Deployer::Applied> Deployer::Apply(const Manifest& manifest) {
  const Key key = KeyOf(manifest.object);
  Result<Object> live = Fail(Code::kNotFound, "the object's name has not been generated yet");
  if (!key.name.empty()) live = co_await target_.store().Get(manifest.kind, key);
  if (FailedWith(live, Code::kNotFound)) {
    Result<Object> created = co_await Create(manifest);
    if (created) co_return Applied{*std::move(created), "created"};
    // Another command may have created the object meanwhile.
    if (!FailedWith(created, Code::kAlreadyExists) || key.name.empty())
      co_return Failure(created.error());
    live = co_await target_.store().Get(manifest.kind, key);
  }
  CO_TRY(live);
  if (options_.any() && MakesPods(manifest))
    target_.listener().Notice("{} exists, so it keeps its own --python, --env and --isolation",
                              key.name);
  CO_TRY_ASSIGN(Json patch, WantedObject(manifest));
  for (const std::string_view record : {annotation::kLastApplied, annotation::kAppliedFields}) {
    AddRemovals(ParseJson(live->Annotation(record)).value_or(Json()), patch);
    // The record that this apply does not write becomes null, and so is removed.
    At(patch, {"metadata", "annotations", record});
  }
  CO_TRY_ASSIGN(Object patched,
                co_await target_.store().Patch(manifest.kind, key, std::move(patch)));
  const bool is_same = patched.version() == live->version();
  co_return Applied{std::move(patched), is_same ? "unchanged" : "configured"};
}

}  // namespace heliostat
