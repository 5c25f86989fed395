#include "api/diagnosis.h"

#include "base/format.h"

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

std::string Diagnosis::Headline() const {
  return remedy.empty() ? summary : Format("{}. {}", summary, remedy);
}

std::string Diagnosis::Describe() const {
  return evidence.empty() ? Headline() : Format("{}{}\n{}", Headline(), kEvidenceHeading, evidence);
}

}  // namespace heliostat
