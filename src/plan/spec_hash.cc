#include "plan/spec_hash.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

Json Sorted(JsonView value) {
  if (value.json().is_array()) {
    JsonArray items;
    for (const JsonView item : value.Items()) items.push_back(Sorted(item));
    return items;
  }
  if (!value.json().is_object()) return value.json();
  auto fields = value.Fields();
  std::ranges::sort(fields, {}, [](const auto& field) { return field.first; });
  JsonObject sorted;
  for (const auto& [name, field] : fields) sorted[name] = Sorted(field);
  return sorted;
}

}  // namespace

std::string HashSpec(JsonView spec) { return Hex(Sha256(WriteJson(Sorted(spec)))).substr(0, 32); }

}  // namespace heliostat
