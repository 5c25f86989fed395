#include "api/retention.h"

#include "base/quantity.h"

namespace heliostat {

Shape Retention::Schema() {
  return Shape::Record(
      {{"age", Shape::Any()}, {"size", Shape::Amount()}, {"codeSize", Shape::Amount()}});
}

Retention Retention::Read(const Field& settings) {
  Retention retention;
  if (const std::optional<Duration> age = ParseDuration(settings["age"].Text())) {
    retention.age = *age;
  } else if (settings["age"].exists()) {
    settings["age"].Report("must be a time with its unit, such as 30d or 12h");
  }
  if (const auto size = Quantity::Parse(settings["size"].ScalarText()))
    retention.bytes = size->RoundUp();
  if (const auto size = Quantity::Parse(settings["codeSize"].ScalarText()))
    retention.code_bytes = size->RoundUp();
  return retention;
}

}  // namespace heliostat
