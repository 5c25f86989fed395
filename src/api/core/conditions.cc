#include "api/core/conditions.h"

#include <algorithm>

namespace heliostat {
namespace {

JsonArray::iterator Locate(JsonArray& conditions, std::string_view type) {
  return std::ranges::find_if(conditions,
                              [&](JsonView entry) { return entry["type"].Text() == type; });
}

}  // namespace

JsonView FindCondition(JsonView status, std::string_view type) {
  return status["conditions"].Find("type", type);
}

bool ConditionHolds(JsonView status, std::string_view type) {
  return FindCondition(status, type)["status"].Text() == "True";
}

void SetCondition(Json& status, const Condition& condition, Time now) {
  std::string_view word = "Unknown";
  if (condition.holds) word = *condition.holds ? "True" : "False";
  const JsonView before = FindCondition(status, condition.type);
  const std::string since =
      before["status"].Text() == word ? before["lastTransitionTime"].Text() : FormatTime(now);
  JsonObject entry{{"type", condition.type},
                   {"status", word},
                   {"reason", condition.reason},
                   {"message", condition.message},
                   {"lastTransitionTime", since}};
  if (condition.observed_generation) entry["observedGeneration"] = *condition.observed_generation;
  JsonArray& conditions = MakeArray(At(status, {"conditions"}));
  if (auto* place = Locate(conditions, condition.type); place != conditions.end()) {
    *place = std::move(entry);
  } else {
    conditions.push_back(std::move(entry));
  }
}

void RemoveCondition(Json& status, std::string_view type) {
  if (!FindCondition(status, type).exists()) return;
  JsonArray& conditions = MakeArray(At(status, {"conditions"}));
  conditions.erase(Locate(conditions, type));
}

}  // namespace heliostat
