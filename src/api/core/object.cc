#include "api/core/object.h"

#include <algorithm>

namespace heliostat {

bool Object::HasFinalizer(std::string_view finalizer) const {
  return std::ranges::count(metadata()["finalizers"].TextItems(), finalizer) > 0;
}

Owner Object::controller() const {
  for (const JsonView owner : metadata()["ownerReferences"].Items()) {
    if (owner["controller"].IsTrue()) {
      return {owner["apiVersion"].Text(), owner["kind"].Text(), owner["name"].Text(),
              owner["uid"].Text()};
    }
  }
  return {};
}

bool Object::IsControlledBy(const Object& owner) const {
  return *this && owner && controller().uid == owner.uid();
}

Json NewObject(Kind kind, const Key& key, const StringMap& labels) {
  Json object = JsonObject{{"apiVersion", InfoOf(kind).api_version}, {"kind", NameOf(kind)}};
  JsonObject& metadata = MakeObject(At(object, {"metadata"}));
  if (!key.name.empty()) metadata["name"] = key.name;
  if (!key.ns.empty()) metadata["namespace"] = key.ns;
  if (!labels.empty()) metadata["labels"] = ToJson(labels);
  return object;
}

void SetController(Json& child, Kind owner_kind, const Object& owner) {
  if (!owner.ns().empty()) At(child, {"metadata", "namespace"}) = owner.ns();
  // An owner that is only being rendered has no uid to refer to.
  if (owner.uid().empty()) return;
  At(child, {"metadata", "ownerReferences"})
      .emplace_array()
      .push_back(JsonObject{{"apiVersion", InfoOf(owner_kind).api_version},
                            {"kind", NameOf(owner_kind)},
                            {"name", owner.name()},
                            {"uid", owner.uid()},
                            {"controller", true},
                            {"blockOwnerDeletion", true}});
}

}  // namespace heliostat
