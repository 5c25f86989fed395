#include "ray/demands.h"

#include <algorithm>
#include <set>

#include "base/format.h"
#include "base/json/text.h"

namespace heliostat {

Json ParseDemands(std::string_view status) {
  constexpr size_t kMaxShapes = 50;
  std::set<std::string> shapes;
  for (std::string line : Split(status, '\n')) {
    if (!line.contains("+ pending ")) continue;
    // Ray prints the demands as Python dicts.
    std::ranges::replace(line, '\'', '"');
    for (Halves rest = Cut(line, "{"); rest.found; rest = Cut(rest.after, "{"))
      shapes.insert(Format("{{{}}}", Cut(rest.after, "}").before));
  }
  JsonArray demands;
  for (const std::string& shape : shapes) {
    Result<Json> demand = ParseJson(shape);
    if (demand && demands.size() < kMaxShapes) demands.push_back(*std::move(demand));
  }
  return demands;
}

}  // namespace heliostat
