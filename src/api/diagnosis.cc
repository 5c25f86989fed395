#include "api/diagnosis.h"

namespace heliostat {

std::optional<Diagnosis> Diagnosis::FromJson(JsonView stored) {
  if (!stored["cause"].exists()) return std::nullopt;
  return Diagnosis{stored["cause"].Text(), stored["pod"].Text(), stored["summary"].Text(),
                   stored["remedy"].Text(), stored["evidence"].Text()};
}

Json Diagnosis::ToJson() const {
  return JsonObject{{"cause", cause},
                    {"pod", pod},
                    {"summary", summary},
                    {"remedy", remedy},
                    {"evidence", evidence}};
}

}  // namespace heliostat
