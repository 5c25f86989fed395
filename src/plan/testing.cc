#include "plan/testing.h"

#include <algorithm>
#include <set>

#include "api/labels.h"
#include "base/json/merge_patch.h"
#include "base/json/text.h"
#include "base/testing.h"
#include "plan/cluster/cluster.h"
#include "plan/controller.h"
#include "plan/render.h"

namespace heliostat::inline plan_testing {
namespace {

Json Patched(std::string_view base, std::string_view patch) {
  Json value = Yaml(base);
  ApplyMergePatch(value, Yaml(patch));
  return value;
}

// Returns "" if the values match.
std::string FirstMismatch(JsonView actual, JsonView wanted, const std::string& path) {
  std::string mismatch;
  if (wanted.json().is_object() && actual.json().is_object()) {
    for (const auto& [key, value] : wanted.Fields()) {
      if (mismatch.empty())
        mismatch = FirstMismatch(actual[key], value, Format("{}.{}", path, key));
    }
  } else if (!wanted.Items().empty() && wanted.Items().size() == actual.Items().size()) {
    for (int i = 0; i < std::ssize(wanted.Items()) && mismatch.empty(); ++i) {
      mismatch = FirstMismatch(actual[i], wanted[i], Format("{}[{}]", path, i));
    }
  } else if (actual.json() != wanted.json()) {
    mismatch = Format("{} is {}, not {}", path, WriteJson(actual.json()), WriteJson(wanted.json()));
  }
  return mismatch;
}

Json SampleGroup(std::string_view base, std::string_view patch, const Sketch& sketch) {
  Json group = Yaml(base);
  Json& pod = At(group, {"template", "spec"});
  MakeArray(At(pod, {"containers"})).push_back(Patched("name: ray, image: ray-image", sketch.ray));
  ApplyMergePatch(pod, Yaml(sketch.pod));
  ApplyMergePatch(group, Yaml(patch));
  return group;
}

Json SampleSpec(const Sketch& sketch) {
  Json spec = Yaml("rayVersion: 2.54.0");
  At(spec, {"headGroupSpec"}) = SampleGroup("", sketch.head, sketch);
  MakeArray(At(spec, {"workerGroupSpecs"}))
      .push_back(SampleGroup("groupName: g, replicas: 1", sketch.group, sketch));
  ApplyMergePatch(spec, Yaml(sketch.spec));
  return spec;
}

}  // namespace

Json Yaml(std::string_view fields) { return FromYaml(Format("{{{}}}", fields)); }

testing::AssertionResult Has(JsonView actual, std::string_view fields) {
  const std::string mismatch = FirstMismatch(actual, Yaml(fields), "");
  return mismatch.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << mismatch;
}

Object SampleCluster(const Sketch& sketch) {
  return Object(
      JsonObject{{"metadata", Patched("name: c, namespace: ns, uid: c-uid", sketch.metadata)},
                 {"spec", SampleSpec(sketch)}});
}

Object SampleJob(std::string_view spec, const Sketch& cluster) {
  Json fields = Yaml("entrypoint: python main.py, submissionMode: HTTPMode");
  At(fields, {"rayClusterSpec"}) = SampleSpec(cluster);
  ApplyMergePatch(fields, Yaml(spec));
  return Object(
      JsonObject{{"metadata", Patched("name: j, namespace: ns, uid: j-uid", cluster.metadata)},
                 {"spec", std::move(fields)}});
}

Object SampleService(std::string_view spec, const Sketch& cluster) {
  Json fields = Yaml("serveConfigV2: 'applications: [{name: app, import_path: a.app}]'");
  At(fields, {"rayClusterConfig"}) = SampleSpec(cluster);
  ApplyMergePatch(fields, Yaml(spec));
  return Object(JsonObject{
      {"metadata", Patched("name: s, namespace: ns, uid: s-uid, generation: 1", cluster.metadata)},
      {"spec", std::move(fields)}});
}

JsonArray Rendered(Kind kind, const Object& manifest) {
  JsonArray objects;
  RenderChildren(kind, manifest.json(), {}, [&](const Json& child) { objects.push_back(child); });
  return objects;
}

Capabilities Laptop() {
  return {.images = false,
          .scheduling = false,
          .batch_jobs = false,
          .autoscaler = false,
          .external_network = false,
          .volume_folder = "/volumes",
          .max_pods = 8,
          .shared_memory_bytes = 2'000'000'000};
}

Object Story::Find(Kind kind, const std::string& name) const {
  const auto found = objects_.find({kind, name});
  return found == objects_.end() ? Object() : found->second;
}

Objects Story::Pods() const {
  Objects pods;
  for (const auto& [key, object] : objects_) {
    if (key.first == Kind::kPod) pods.push_back(object);
  }
  return pods;
}

// Generated names end in 1, 2, 3 and so on.
void Story::Add(Kind kind, const Json& object) {
  const JsonView given = JsonView(object)["metadata"];
  std::string name = given["name"].Text();
  if (name.empty()) name = Format("{}{}", given["generateName"].Text(), ++pods_made_);
  Json stored = object;
  At(stored, {"metadata", "name"}) = name;
  At(stored, {"metadata", "uid"}) = given["uid"].Text(Format("uid-{}", ++objects_made_));
  At(stored, {"metadata", "creationTimestamp"}) = FormatTime(now_);
  EXPECT_TRUE(objects_.emplace(std::pair(kind, name), Object(std::move(stored))).second)
      << name << " exists already";
}

void Story::Patch(Kind kind, const std::string& name, const Json& patch) {
  ASSERT_TRUE(Find(kind, name)) << name << " does not exist";
  Json object = Find(kind, name).json();
  ApplyMergePatch(object, patch);
  objects_[{kind, name}] = Object(std::move(object));
}

void Story::Edit(Kind kind, const std::string& name, std::string_view patch) {
  Patch(kind, name, Yaml(patch));
}

void Story::Delete(Kind kind, const std::string& name) {
  Edit(kind, name, Format("metadata: {{deletionTimestamp: '{}'}}", FormatTime(now_)));
}

void Story::Sweep() {
  std::set<std::string> gone;
  std::erase_if(objects_, [&](const auto& entry) {
    const Object& object = entry.second;
    if (!object.is_deleting() || object.metadata()["finalizers"][0].exists()) return false;
    return gone.insert(object.uid()).second;
  });
  for (const auto& [key, object] : objects_) {
    if (gone.contains(object.controller().uid)) Delete(key.first, key.second);
  }
}

void Story::MakeReady(const std::string& pod) {
  Edit(Kind::kPod, pod, R"(status: {
    phase: Running, podIP: 10.0.0.1, conditions: [{type: Ready, status: 'True'}],
    containerStatuses: [{name: ray, restartCount: 0, state: {running: {}}}]})");
}

void Story::MakeAllReady() {
  for (const Object& pod : Pods()) MakeReady(pod.name());
}

void Story::Crash(const std::string& pod, Duration lifetime) {
  const Time started = std::exchange(now_, now_ + lifetime);
  Json ray = Yaml("name: ray, state: {terminated: {exitCode: 1, reason: Error, message: oops}}");
  At(ray, {"state", "terminated", "startedAt"}) = FormatTime(started);
  At(ray, {"state", "terminated", "finishedAt"}) = FormatTime(now_);
  Edit(
      Kind::kPod, pod,
      Format("status: {{phase: Failed, conditions: [], containerStatuses: [{}]}}", WriteJson(ray)));
}

std::string Story::StepJobAfter(Duration time) {
  now_ += time;
  return StepJob();
}

std::string Story::StepJobOn(std::string_view driver_status) {
  RaySays(driver_status);
  return StepJob();
}

void Story::TearDownAttempt() {
  StepJob();
  Sweep();
  Sweep();
  StepJob();
}

std::string Story::Step(Kind kind, const Object& self) {
  const auto list = [this](Kind wanted, std::string_view label, const std::string& value) {
    Objects found = wanted == Kind::kLimitRange ? limit_ranges_ : Objects();
    for (const auto& [key, object] : objects_) {
      if (key.first == wanted && IndexedValue(object, label) == value) found.push_back(object);
    }
    return found;
  };
  const World world{
      .self = self,
      .previous = previous_,
      .find = [this](Kind wanted, const std::string& name) { return Find(wanted, name); },
      .list = list,
      .answers = [this](const Question& question) { return &answers_[question.topic]; },
      .driver = report_,
      .serve_report =
          [this](const std::string& cluster) {
            return serve_reports_.contains(cluster) ? &serve_reports_.at(cluster) : nullptr;
          },
      .failure = failure_,
      .notified = notified_,
      .now = now_};
  plan_ = std::ranges::find(Controllers(), kind, &Controller::kind)->plan(world, settings_);
  if (!plan_.metadata.is_null()) Patch(kind, self.name(), JsonObject{{"metadata", plan_.metadata}});
  if (!plan_.status.is_null()) {
    Patch(kind, self.name(), JsonObject{{"status", MergeDiff(self["status"], plan_.status)}});
  }
  Strings done;
  for (const Action& action : plan_.actions) {
    if (!failure_ || failure_->subject != action.subject) Perform(action);
    const std::string text = action.ToString();
    done.emplace_back(Cut(text, ":").before);
  }
  return Join(done, ", ");
}

void Story::Perform(const Action& action) {
  if (action.verb == Verb::kSubmit || action.verb == Verb::kStop) {
    EXPECT_TRUE(plan_.follow) << "the engine can only reach a driver that it follows";
  }
  switch (action.verb) {
    case Verb::kCreate: Add(action.kind, action.body); break;
    case Verb::kDelete: Delete(action.kind, action.target.name()); break;
    case Verb::kPatch: Patch(action.kind, action.target.name(), action.body); break;
    case Verb::kSubmit:
      ++submissions_;
      report_.answer = DriverReport::Answer::kNoneYet;
      break;
    case Verb::kStop: report_.stopping_since = now_; break;
  }
}

Object Story::cluster() const {
  return Find(Kind::kRayCluster, job() ? status().cluster_name : "c");
}

Object Story::head() const { return FindHead(Pods()); }

std::string Story::State() const {
  const JobStatus now = status();
  return Join(Words(Format("{} {} {}", NameOf(now.state), now.driver_status, now.reason)), " ");
}

void Story::CreateCluster(const Object& new_job) {
  if (new_job) AddJob(new_job);
  for (int pass = 0; pass < 3; ++pass) StepJob();
  ASSERT_TRUE(cluster()) << status().message;
  StepCluster();
}

void Story::ReadyCluster(const Object& new_job) {
  CreateCluster(new_job);
  MakeAllReady();
  StepCluster();
}

void Story::ReadyToSubmit(const Object& new_job) {
  ReadyCluster(new_job);
  if (status().state != JobState::kRunning) StepJob();
  RayLacksJob();
}

void Story::StartDriver(const Object& new_job) {
  ReadyToSubmit(new_job);
  StepJob();
  StepJobOn("RUNNING");
  ASSERT_EQ(State(), "Running RUNNING") << status().message;
}

void Story::RayLacksJob(std::string session) {
  report_ = {.attempt = ParseInt(job().Annotation(annotation::kAttempt)).value_or(0),
             .answer = DriverReport::Answer::kUnknownJob,
             .asked_at = now_,
             .session = std::move(session),
             .stopping_since = report_.stopping_since};
}

void Story::RaySays(std::string_view driver_status) {
  report_ = {.attempt = ParseInt(job().Annotation(annotation::kAttempt)).value_or(0),
             .answer = DriverReport::Answer::kFound,
             .asked_at = now_,
             .status = std::string(driver_status),
             .message = Format("Ray says {}", driver_status),
             .stopping_since = report_.stopping_since};
  if (driver::HasEnded(driver_status)) report_.end_time = now_;
}

}  // namespace heliostat::inline plan_testing
