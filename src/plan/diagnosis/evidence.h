#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/job/context.h"

namespace heliostat {

// What the rules may read about a job. It notes what they miss, so that only what some rule needs
// is ever looked up. `observed` must outlive it.
class Evidence {
 public:
  explicit Evidence(const JobContext& observed);

  // Absent until the answer has come, and if it cannot be had.
  JsonView Ask(Question question);
  JsonView Nodes();
  // The latest message of an event with this reason.
  std::string EventOf(const Object& pod, std::string_view reason);
  std::string LogOf(const Object& pod, const std::string& container, bool previous);
  // If it has not, the job is looked at again when it will have.
  bool HasElapsed(Time since, Duration length);

  // The template that a group's pods were made from. Absent if there is no such group.
  JsonView PodSpecOf(const std::string& group) const;
  Object FindPod(const std::string& name) const;

  const std::vector<Question>& questions() const { return questions_; }
  // How often a rule has asked for what is yet to be looked up.
  int64_t misses() const { return misses_; }
  std::optional<Time> requeue_at() const { return requeue_at_; }

  const JobContext& context;
  Time now;              // For a job that has ended, its end.
  Objects unready_pods;  // The cluster's pods that are neither ready nor leaving, the head first.
  std::string driver_status;
  std::string driver_message;

 private:
  std::vector<Question> questions_;
  int64_t misses_ = 0;
  std::optional<Time> requeue_at_;
};

}  // namespace heliostat
