#include <bit>

#include "base/encoding.h"
#include "base/json/text.h"
#include "base/yaml/reader.h"
#include "http_api/kuberay/messages.h"

namespace heliostat {

Result<Json> ToRayRequest(JsonView message) {
  if (!message["entrypoint"].exists()) return Fail(Code::kInvalid, "entrypoint: is required");
  const std::string id = message["submissionId"].Text("raysubmit_" + Hex(RandomBytes(8)));
  if (!IsSubmissionId(id))
    return Fail(Code::kInvalid, "submissionId: must be usable as a file name");
  Json request = JsonObject{{"entrypoint", message["entrypoint"].Text()},
                            {"submission_id", id},
                            {"metadata", message["metadata"].json()},
                            {"entrypoint_num_cpus", message["entrypointNumCpus"].json()},
                            {"entrypoint_num_gpus", message["entrypointNumGpus"].json()}};
  for (const auto& [name, text] : message["entrypointResources"].TextFields()) {
    const std::optional<double> amount = ParseDouble(text);
    if (!amount) return Fail(Code::kInvalid, "entrypointResources.{}: must be a number", name);
    At(request, {"entrypoint_resources", name}) = *amount;
  }

  auto documents = ReadYaml(message["runtimeEnv"].Text());
  if (!documents) {
    return Fail(Code::kInvalid, "runtimeEnv: line {}: {}", documents.error().position.line,
                documents.error().message);
  }
  if (documents->empty()) return request;
  if (documents->size() > 1 || !documents->front().value.is_object())
    return Fail(Code::kInvalid, "runtimeEnv: must be one mapping");
  At(request, {"runtime_env"}) = std::move(documents->front().value);
  return request;
}

Json FromRayRecord(JsonView record) {
  Json message = record.json();
  JsonObject environment;
  for (const auto& [name, value] : record["runtime_env"].Fields())
    environment[name] = value.Text(WriteJson(value.json()));
  At(message, {"runtime_env"}) = std::move(environment);
  for (const char* time : {"start_time", "end_time"})
    At(message, {time}) = record[time].Int() > 0 ? record[time].ScalarText() : "";
  return message;
}

bool IsSubmissionId(std::string_view id) { return id != "." && id != ".." && !id.contains('/'); }

std::string_view WholeCharacters(std::string_view bytes) {
  for (size_t present = 1; present <= 3 && present <= bytes.size(); ++present) {
    // In UTF-8, a lead byte's leading ones give the length, and a continuation byte has just one.
    const auto length =
        static_cast<size_t>(std::countl_one(static_cast<uint8_t>(bytes[bytes.size() - present])));
    if (length != 1) return length > present ? bytes.substr(0, bytes.size() - present) : bytes;
  }
  return bytes;
}

}  // namespace heliostat
