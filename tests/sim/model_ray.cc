#include "sim/model_ray.h"

#include "api/job/status.h"
#include "api/labels.h"
#include "base/json/text.h"

namespace heliostat::sim {
namespace {

HttpResponse Ok(const JsonObject& body) { return {.body = WriteJson(body)}; }

JsonObject Describe(const Driver& driver) {
  JsonObject info{{"status", driver.status},
                  {"message", "Ray says " + driver.status},
                  {"start_time", driver.start_time.time_since_epoch().count()}};
  if (driver.end_time) info["end_time"] = driver.end_time->time_since_epoch().count();
  if (driver.status == driver::kSucceeded) info["driver_exit_code"] = 0;
  if (driver.status == driver::kFailed) info["driver_exit_code"] = 1;
  return info;
}

}  // namespace

void ModelRay::Boot(const Object& head) {
  stage_.Trace("ray: up in {}", head.name());
  sessions_[head.name()] =
      std::make_shared<Session>(Format("session-{}", ++boots_), head.Label(label::kCluster));
  changed_.Notify();
}

void ModelRay::FailDrivers(const Object& head) {
  for (Driver& driver : drivers_) {
    if (driver.session == SessionIn(head.name())) EndAfter(0ms, driver, driver::kFailed);
  }
}

void ModelRay::Halt(const Object& head) {
  const std::shared_ptr<Session> session = SessionIn(head.name());
  if (!session) return;
  stage_.Trace("ray: down in {}", head.name());
  session->is_up = false;
  sessions_.erase(head.name());
  changed_.Notify();
}

void ModelRay::Doom(const Object& head) {
  if (const auto session = SessionIn(head.name())) session->is_doomed = true;
}

std::shared_ptr<Session> ModelRay::SessionIn(const std::string& pod) const {
  const auto found = sessions_.find(pod);
  return found == sessions_.end() ? nullptr : found->second;
}

std::shared_ptr<Session> ModelRay::SessionOf(const std::string& cluster) const {
  const Object object = stage_.store.Find(Kind::kRayCluster, {kJobKey.ns, cluster});
  return SessionIn(object["status"]["head"]["podName"].Text());
}

HttpResponse ModelRay::Answer(const std::shared_ptr<Session>& session, const HttpRequest& request) {
  if (request.target == "/api/version") {
    return Ok({{"ray_version", "2.54.0"}, {"session_name", session->name}});
  }
  if (request.target == "/api/jobs/" && request.method == "GET") {
    JsonArray all;
    for (const Driver& driver : drivers_) {
      if (driver.session == session) all.push_back(Describe(driver));
    }
    return {.body = WriteJson(all)};
  }
  if (request.target == "/api/jobs/") {
    const Json body = ParseJson(request.body).value();
    const std::string id = JsonView(body)["submission_id"].Text();
    if (Submit(session, id, JsonView(body)["entrypoint"].Text())) {
      return Ok({{"job_id", id}, {"submission_id", id}});
    }
    return {.status = 500,
            .body = Format("ValueError: Job with submission_id {} already exists. Please use a "
                           "different submission_id.",
                           id)};
  }
  const Halves path = Cut(Cut(request.target, "/api/jobs/").after, "/");
  Driver* driver = Find(*session, path.before);
  if (driver == nullptr)
    return {.status = 404, .body = Format("Job {} does not exist", path.before)};
  return path.after == "stop" ? Stop(*driver) : Ok(Describe(*driver));
}

bool ModelRay::Submit(const std::shared_ptr<Session>& session, const std::string& id,
                      const std::string& entrypoint) {
  if (Find(*session, id) != nullptr) return false;
  stage_.Trace("ray: driver {} starts in {}", id, session->name);
  const DriverScript& script = stage_.scenario.driver;
  const bool fails = std::ssize(drivers_) < script.failures;
  drivers_.push_back(
      {.session = session, .id = id, .entrypoint = entrypoint, .start_time = stage_.now()});
  EndAfter(script.length, drivers_.back(), fails ? driver::kFailed : driver::kSucceeded);
  for (const auto& observer : on_start) observer(drivers_.back());
  changed_.Notify();
  return true;
}

Driver* ModelRay::Find(const Session& session, std::string_view id) {
  for (Driver& driver : drivers_) {
    if (driver.session.get() == &session && driver.id == id) return &driver;
  }
  return nullptr;
}

HttpResponse ModelRay::Stop(Driver& driver) {
  EndAfter(stage_.dice.UpTo(300ms), driver, driver::kStopped);
  return Ok({{"stopped", driver.is_running()}});
}

void ModelRay::EndAfter(Duration delay, Driver& driver, std::string_view status) {
  driver.ending = stage_.loop.After(delay, [this, &driver, status] {
    if (!driver.is_running()) return;
    stage_.Trace("ray: driver {} is {}", driver.id, status);
    driver.status = status;
    driver.end_time = stage_.now();
    changed_.Notify();
  });
}

}  // namespace heliostat::sim
