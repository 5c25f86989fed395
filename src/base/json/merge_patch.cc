#include "base/json/merge_patch.h"

namespace heliostat {

void ApplyMergePatch(Json& target, const Json& patch) {
  if (!patch.is_object()) {
    target = patch;
    return;
  }
  JsonObject& fields = MakeObject(target);
  for (const auto& [key, value] : patch.get_object()) {
    if (value.is_null()) {
      fields.stable_erase(key);
    } else {
      ApplyMergePatch(fields[key], value);
    }
  }
}

JsonObject MergeDiff(JsonView from, JsonView to) {
  JsonObject patch;
  for (const auto& [key, old_value] : from.Fields()) {
    if (old_value.exists() && !to[key].exists()) patch[key] = nullptr;
  }
  for (const auto& [key, value] : to.Fields()) {
    if (value.json().is_object() && from[key].json().is_object()) {
      JsonObject inner = MergeDiff(from[key], value);
      if (!inner.empty()) patch[key] = std::move(inner);
    } else if (value.json() != from[key].json()) {
      patch[key] = value.json();
    }
  }
  return patch;
}

}  // namespace heliostat
