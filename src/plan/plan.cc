#include "plan/plan.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/json/merge_patch.h"

namespace heliostat {

Action Action::Create(Kind kind, Json object, std::string subject, std::string reason) {
  return {Verb::kCreate, kind, {}, std::move(object), std::move(subject), std::move(reason)};
}

Action Action::Delete(Kind kind, Object target, std::string subject, std::string reason) {
  return {Verb::kDelete, kind, std::move(target), {}, std::move(subject), std::move(reason)};
}

Action Action::Patch(Kind kind, Object target, Json patch, std::string subject,
                     std::string reason) {
  return {Verb::kPatch,     kind, std::move(target), std::move(patch), std::move(subject),
          std::move(reason)};
}

std::string Action::ToString() const {
  constexpr std::array kVerbs = {"create", "delete", "patch", "submit", "stop"};
  const char* word = kVerbs.at(std::to_underlying(verb));
  if (verb == Verb::kSubmit || verb == Verb::kStop)
    return Format("{} the driver: {}", word, reason);
  const JsonView metadata = target ? target.metadata() : JsonView(body)["metadata"];
  return Format("{} {} {}: {}", word, NameOf(kind),
                metadata["name"].Text(metadata["generateName"].Text()), reason);
}

void Plan::Apply(const World& world, Action creation) {
  const Object existing =
      world.find(creation.kind, JsonView(creation.body)["metadata"]["name"].Text());
  if (!existing) {
    actions.push_back(std::move(creation));
  } else if (!creation.updates.is_null() && existing.IsControlledBy(world.self)) {
    Json updated = existing.json();
    ApplyMergePatch(updated, creation.updates);
    if (updated == existing.json()) return;
    actions.push_back(Action::Patch(creation.kind, existing, MergeDiff(existing.view(), updated),
                                    creation.subject, "it is out of date"));
  }
}

void Plan::Annotate(const Object& self, std::string_view key, std::string_view value) {
  if (self.Annotation(key) == value) return;
  At(metadata, {"annotations", key}) = value.empty() ? Json() : Json(value);
}

void Plan::AddFinalizer(const Object& self, std::string_view finalizer) {
  if (self.HasFinalizer(finalizer)) return;
  Strings all = self.metadata()["finalizers"].TextItems();
  all.emplace_back(finalizer);
  At(metadata, {"finalizers"}) = ToJson(all);
}

void Plan::RemoveFinalizer(const Object& self, std::string_view finalizer) {
  Strings all = self.metadata()["finalizers"].TextItems();
  if (std::erase(all, finalizer) > 0) At(metadata, {"finalizers"}) = ToJson(all);
}

void Plan::RequeueAt(Time time) { requeue_at = std::min(time, requeue_at.value_or(time)); }

void Plan::Notify(const World& world, Notification message) {
  if (world.notified == message.id) {
    Annotate(world.self, annotation::kNotified, message.id);
  } else if (world.self.Annotation(annotation::kNotified) != message.id) {
    notification = std::move(message);
  }
}

}  // namespace heliostat
