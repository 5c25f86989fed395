#include "client/sorting.h"

#include <algorithm>
#include <map>
#include <set>
#include <variant>

#include "api/field.h"
#include "client/runs.h"

namespace heliostat {
namespace {

using SortKey = std::optional<std::variant<double, std::string>>;

// A metric's name may have dots of its own, so the metrics and parameters are not walked as a path.
JsonObject ResultsOf(const Object& job) {
  JsonObject results;
  for (const auto& [name, value] : MetricsOf(job))
    results[Format("metrics.{}", std::string_view(name))] = value;
  for (const auto& [name, value] : ParametersOf(job))
    results[Format("parameters.{}", std::string_view(name))] = value;
  return results;
}

SortKey SortKeyOf(JsonView value) {
  if (!value.exists()) return std::nullopt;
  const std::string text = value.ScalarText();
  const std::optional<double> number = ParseDouble(text);
  return number ? SortKey(*number) : SortKey(text);
}

}  // namespace

void SortObjects(Objects& objects, std::string_view field, bool descending,
                 const Listener& listener) {
  if (field.starts_with('.')) field.remove_prefix(1);
  std::set<std::string> known;
  const auto goes_first = [descending](const SortKey& a, const SortKey& b) {
    if (!a || !b) return a && !b;
    return descending ? b < a : a < b;
  };
  std::multimap<SortKey, Object, decltype(goes_first)> keyed(goes_first);
  for (const Object& object : objects) {
    const Json results = ResultsOf(object);
    for (const auto& [name, value] : JsonView(results).Fields()) known.emplace(name);
    JsonView value = object.view();
    for (const std::string& step : Split(field, '.')) value = value[step];
    keyed.emplace(SortKeyOf(value.exists() ? value : JsonView(results)[field]), object);
  }
  if (!keyed.empty() && !keyed.begin()->first) {
    listener.Notice(
        "nothing here has {}, so the list is not sorted{}", field,
        known.empty() ? "" : "; there are " + Join(Strings(known.begin(), known.end()), ", "));
  }
  std::ranges::transform(keyed, objects.begin(), [](const auto& entry) { return entry.second; });
}

}  // namespace heliostat
