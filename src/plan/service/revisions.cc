#include "plan/service/revisions.h"

#include "api/service/serve_config.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "plan/pods/container.h"
#include "plan/spec_hash.h"

namespace heliostat {
namespace {

constexpr size_t kRevisionsKept = 20;

bool WasServed(const Object& revision) {
  return !revision.Annotation(annotation::kServingSince).empty();
}

Json BuildRevision(const ServiceContext& context, int64_t number) {
  const Object& service = context.service;
  StringMap labels = context.OriginLabels();
  labels.emplace(label::kRevision, std::to_string(number));
  Json secret =
      NewObject(Kind::kSecret, {.name = Format("{}-revision-{}", service.name(), number)}, labels);
  SetController(secret, Kind::kRayService, service);
  At(secret, {"metadata", "annotations", annotation::kRevisionHash}) = context.revision_hash;
  if (const Strings shipments = ShipmentsOf(context.spec.config); !shipments.empty())
    At(secret, {"metadata", "annotations", annotation::kCode}) = Join(shipments, " ");
  At(secret, {"type"}) = "heliostat/revision";
  At(secret, {"data", kRevisionKey}) = Base64(WriteJson(RevisionOf(service)));
  return secret;
}

}  // namespace

Json RevisionOf(const Object& service) {
  Json revision;
  CopyFields(revision, service["spec"], "serveConfigV2 rayClusterConfig");
  // A queue sets this field, and a rollback must not undo that.
  MakeObject(At(revision, {"rayClusterConfig"})).erase("suspend");
  return revision;
}

std::string RevisionHash(const Object& service) { return HashSpec(RevisionOf(service)); }

int64_t RevisionNumber(const Object& secret) {
  return ParseInt(secret.Label(label::kRevision)).value_or(0);
}

Objects RevisionsAmong(Objects secrets, const Object& service) {
  std::erase_if(secrets, [&](const Object& secret) {
    return !secret.IsControlledBy(service) || RevisionNumber(secret) == 0;
  });
  std::ranges::sort(secrets, {}, RevisionNumber);
  return secrets;
}

Object LastServedRevision(const Objects& revisions, const Object& service) {
  const std::string current = RevisionHash(service);
  Object last;
  for (const Object& revision : revisions) {
    if (WasServed(revision) && revision.Annotation(annotation::kRevisionHash) != current)
      last = revision;
  }
  return last;
}

void RecordRevision(ServiceContext& context, bool has_served) {
  Plan& plan = context.plan;
  const Objects revisions = RevisionsAmong(context.Children(Kind::kSecret), context.service);
  const Object newest = revisions.empty() ? Object() : revisions.back();
  if (newest.Annotation(annotation::kRevisionHash) != context.revision_hash) {
    plan.Apply(context.world,
               Action::Create(Kind::kSecret, BuildRevision(context, RevisionNumber(newest) + 1),
                              "Revision", "the spec is new"));
  } else if (has_served && !WasServed(newest)) {
    Json patch;
    At(patch, {"metadata", "annotations", annotation::kServingSince}) =
        FormatTime(context.world.now);
    plan.actions.push_back(
        Action::Patch(Kind::kSecret, newest, std::move(patch), "Revision", "it serves"));
  }
  const Object fallback = LastServedRevision(revisions, context.service);
  for (size_t index = 0; index + kRevisionsKept < revisions.size(); ++index) {
    if (revisions[index].uid() == fallback.uid() || revisions[index].is_deleting()) continue;
    plan.actions.push_back(Action::Delete(Kind::kSecret, revisions[index], "Revision",
                                          Format("{} revisions are kept", kRevisionsKept)));
  }
}

}  // namespace heliostat
