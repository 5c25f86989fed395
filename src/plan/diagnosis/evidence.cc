#include "plan/diagnosis/evidence.h"

#include <algorithm>

#include "api/core/pod.h"
#include "plan/cluster/startup_deaths.h"

namespace heliostat {

Evidence::Evidence(const JobScene& observed)
    : scene(observed),
      now(scene.status.end_time.value_or(scene.world.now)),
      driver_status(scene.driver_found() ? scene.report.status : scene.status.driver_status),
      driver_message(scene.driver_found() ? scene.report.message : scene.status.message) {
  if (!scene.cluster) return;
  for (const Object& pod : scene.pods) {
    if (!IsReady(pod) && !pod.is_deleting() && pod.IsControlledBy(scene.cluster->object))
      unwell.insert(IsHead(pod) ? unwell.begin() : unwell.end(), pod);
  }
}

JsonView Evidence::Ask(Question question) {
  // However many pods are in trouble, a few of them tell the story.
  constexpr size_t kMostQuestions = 8;
  const auto is_same = [&](const Question& other) {
    return !(other < question) && !(question < other);
  };
  const Json* answer = scene.world.answers ? scene.world.answers(question) : nullptr;
  if (std::ranges::none_of(questions_, is_same)) {
    if (questions_.size() == kMostQuestions) return {};
    questions_.push_back(std::move(question));
  }
  if (answer == nullptr && scene.world.answers) ++misses_;
  return answer == nullptr ? JsonView() : JsonView(*answer);
}

JsonView Evidence::Nodes() {
  return scene.settings.can.scheduling ? Ask({Topic::kNodes}) : JsonView();
}

std::string Evidence::EventOf(const Object& pod, std::string_view reason) {
  if (!scene.settings.can.scheduling) return "";
  return Ask({Topic::kEvents, {.space = pod.space()}})[pod.uid()][reason].Text();
}

std::string Evidence::LogOf(const Object& pod, const std::string& container, bool previous) {
  return LastWords(Ask({Topic::kLog, pod.key(), container, previous}).Text());
}

bool Evidence::HasLasted(Time since, Duration length) {
  const Time due = since + length;
  if (now < due) look_again_ = std::min(due, look_again_.value_or(due));
  return now >= due;
}

JsonView Evidence::PodSpecOf(const std::string& group) const {
  if (!scene.cluster) return {};
  for (const GroupSpec& candidate : scene.cluster->spec.Groups()) {
    if (candidate.name == group) return candidate.pod_spec();
  }
  return {};
}

Object Evidence::FindPod(const std::string& name) const {
  const auto found = std::ranges::find(scene.pods, name, &Object::name);
  return found == scene.pods.end() ? Object() : *found;
}

}  // namespace heliostat
