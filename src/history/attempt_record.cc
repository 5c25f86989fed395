#include "history/attempt_record.h"

#include <algorithm>
#include <array>
#include <utility>

#include "api/secret_variables.h"

namespace heliostat {
namespace {

constexpr int64_t kFormatVersion = 1;
constexpr auto kStageNames = std::to_array<std::string_view>(
    {"queued", "scheduling", "pulling", "starting", "installing", "running"});

}  // namespace

std::string_view NameOf(Stage stage) { return kStageNames.at(std::to_underlying(stage)); }

Json PodDeath::ToJson() const {
  return JsonObject{{"pod", pod},
                    {"container", container},
                    {"exitCode", exit_code ? Json(*exit_code) : Json()},
                    {"reason", reason},
                    {"at", FormatTime(at)},
                    {"lastLines", last_lines}};
}

bool AttemptRecord::Reach(Stage stage, Time at) {
  if (!timeline.empty() && timeline.back().stage >= stage) return false;
  timeline.push_back({stage, timeline.empty() ? at : std::max(at, timeline.back().at)});
  return true;
}

AttemptRecord AttemptRecord::FromJson(JsonView stored) {
  AttemptRecord record{.job = Object(stored["job"].json()),
                       .number = stored["attempt"].Int().value_or(1),
                       .end = stored["end"].Timestamp(),
                       .diagnosis = Diagnosis::FromJson(stored["diagnosis"]),
                       .launch = stored["launch"].json()};
  for (const JsonView milestone : stored["timeline"].Items()) {
    const auto* name = std::ranges::find(kStageNames, milestone["stage"].Text());
    if (name == kStageNames.end()) continue;
    record.Reach(static_cast<Stage>(name - kStageNames.begin()),
                 milestone["at"].Timestamp().value_or(Time()));
  }
  for (const JsonView death : stored["deaths"].Items()) {
    record.deaths.push_back({death["pod"].Text(), death["container"].Text(),
                             death["exitCode"].Int(), death["reason"].Text(),
                             death["at"].Timestamp().value_or(Time()), death["lastLines"].Text()});
  }
  return record;
}

Json AttemptRecord::ToJson() const {
  JsonArray milestones;
  for (const Milestone& milestone : timeline) {
    milestones.push_back(
        JsonObject{{"stage", NameOf(milestone.stage)}, {"at", FormatMicroTime(milestone.at)}});
  }
  JsonArray dead;
  for (const PodDeath& death : deaths) dead.push_back(death.ToJson());
  Json manifest = job.json();
  RemoveSecretValues(manifest);
  return JsonObject{{"version", kFormatVersion},
                    {"job", std::move(manifest)},
                    {"attempt", number},
                    {"timeline", std::move(milestones)},
                    {"end", end ? Json(FormatMicroTime(*end)) : Json()},
                    {"deaths", std::move(dead)},
                    {"diagnosis", diagnosis ? diagnosis->ToJson() : Json()},
                    {"launch", launch}};
}

}  // namespace heliostat
