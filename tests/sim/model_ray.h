#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>

#include "net/http/http.h"
#include "sim/stage.h"

namespace heliostat::sim {

// One life of Ray in one head pod.
struct Session {
  std::string name;
  std::string cluster;
  bool is_up = true;
  bool is_doomed = false;  // By a mishap, rather than by the operator.
};

struct Driver {
  bool is_running() const { return session->is_up && !end_time; }

  std::shared_ptr<Session> session;
  std::string id;
  std::string entrypoint;  // Tells which RayJob it belongs to.
  std::string status = "RUNNING";
  Time start_time;
  std::optional<Time> end_time;
  Timer ending;
};

// Every head's Ray, with the routes of its dashboard, and the truth about every driver.
class ModelRay {
 public:
  explicit ModelRay(Stage& stage) : stage_(stage), changed_(stage.loop) {}

  void Boot(const Object& head);
  // Ray may call its drivers failed as the pod goes.
  void FailDrivers(const Object& head);
  void Halt(const Object& head);
  void Doom(const Object& head);

  // Null unless Ray is up there.
  std::shared_ptr<Session> SessionIn(const std::string& pod) const;
  // The one that the cluster's Service leads to.
  std::shared_ptr<Session> SessionOf(const std::string& cluster) const;

  HttpResponse Answer(const std::shared_ptr<Session>& session, const HttpRequest& request);
  // False if the id is taken.
  bool Submit(const std::shared_ptr<Session>& session, const std::string& id,
              const std::string& entrypoint);
  Driver* Find(const Session& session, std::string_view id);

  const std::list<Driver>& drivers() const { return drivers_; }
  Signal& changed() { return changed_; }

  std::vector<std::function<void(const Driver&)>> on_start;
  Time hung_until;

 private:
  HttpResponse Stop(Driver& driver);
  void EndAfter(Duration delay, Driver& driver, std::string_view status);

  Stage& stage_;
  std::map<std::string, std::shared_ptr<Session>> sessions_;  // By pod.
  int64_t boots_ = 0;
  std::list<Driver> drivers_;
  Signal changed_;
};

}  // namespace heliostat::sim
