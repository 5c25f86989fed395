#include "plan/job/light_arguments.h"

#include <algorithm>

#include "base/json/text.h"

namespace heliostat {
namespace {

std::string FieldFor(std::string_view flag) {
  static const StringMap kFields = {{"--runtime-env-json", "runtime_env"},
                                    {"--metadata-json", "metadata"},
                                    {"--entrypoint-resources", "entrypoint_resources"},
                                    {"--entrypoint-num-cpus", "entrypoint_num_cpus"},
                                    {"--entrypoint-num-gpus", "entrypoint_num_gpus"}};
  return Lookup(kFields, flag);
}

Result<JsonObject> Read(std::span<const std::string> flags, std::span<const std::string> command) {
  JsonObject fields{{"entrypoint", Join(command, " ")}};
  for (auto word = flags.begin(); word != flags.end(); ++word) {
    const Halves flag = Cut(*word, "=");
    const std::string field = FieldFor(flag.before);
    if (field.empty())
      return Fail(Code::kInvalid, "the light submitter has no flag {}", flag.before);
    if (!flag.found && word + 1 == flags.end())
      return Fail(Code::kInvalid, "{} needs a value", flag.before);
    const std::string_view text = flag.found ? flag.after : *++word;
    if (text.empty()) continue;
    const bool is_number = field.contains("_num_");
    Json value = ParseJson(text).value_or(Json());
    if (is_number ? !value.is_number() : !value.is_object()) {
      return Fail(Code::kInvalid, "{} must be {}", flag.before,
                  is_number ? "a number" : "a JSON object");
    }
    fields[field] = std::move(value);
  }
  return fields;
}

}  // namespace

std::optional<Result<JsonObject>> ReadLightArguments(JsonView spec) {
  const Strings words = spec["submitterPodTemplate"]["spec"]["containers"][0]["args"].TextItems();
  const auto dashes = std::ranges::find(words, "--");
  if (!Trim(spec["entrypoint"].Text()).empty() || dashes == words.end() ||
      dashes + 1 == words.end() ||
      (dashes != words.begin() && FieldFor(Cut(words.front(), "=").before).empty())) {
    return std::nullopt;
  }
  return Read({words.begin(), dashes}, {dashes + 1, words.end()});
}

}  // namespace heliostat
