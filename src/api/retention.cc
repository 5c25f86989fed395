#include "api/retention.h"

#include "base/quantity.h"

namespace heliostat {

Schema Retention::ConfigSchema() {
  return Schema::Record({{"age", Schema::Any()},
                         {"size", Schema::Amount()},
                         {"codeSize", Schema::Amount()},
                         {"outputSize", Schema::Amount()}});
}

Retention Retention::Read(const Field& settings) {
  Retention retention;
  // A unit is required: "30" meant as days would be read as seconds, and erase the history.
  const std::string written = settings["age"].Text();
  if (const std::optional<Duration> age = ParseDuration(written); age && !ParseDouble(written)) {
    retention.age = *age;
  } else if (settings["age"].exists()) {
    settings["age"].Report("must be a time with its unit, such as 30d or 12h");
  }
  for (const auto& [name, bytes] :
       {std::pair("size", &retention.bytes), std::pair("codeSize", &retention.code_bytes),
        std::pair("outputSize", &retention.output_bytes)}) {
    if (const auto size = Quantity::Parse(settings[name].ScalarText())) *bytes = size->RoundUp();
  }
  return retention;
}

}  // namespace heliostat
