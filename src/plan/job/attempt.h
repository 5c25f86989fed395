#pragma once

#include <cstdint>
#include <string>

#include "api/job/status.h"
#include "plan/plan.h"

namespace heliostat {

// The state of a job's current attempt that KubeRay's status has no fields for. The state is kept
// in annotations. Annotations copied from another job or left by an earlier attempt are ignored.
class Attempt {
 public:
  // The session of an attempt that another operator began.
  static constexpr std::string_view kUnknownSession = "unknown";

  Attempt(const Object& job, const JobStatus& status);

  // Whether the annotations and the status describe the same attempt.
  bool is_open() const { return is_open_; }
  // Counts from 1, including suspended attempts. Between attempts, this is the previous number.
  int64_t number() const { return number_; }
  // Whether Heliostat began the attempt in the status, even if its annotations have been lost.
  bool has_our_names() const { return named_number_ > 0; }
  // The Ray session that was recorded before submitting, or "" if submission has not begun.
  const std::string& session() const { return session_; }
  // The HeadInstance that the driver depends on, or "" until a driver may exist.
  const std::string& head() const { return head_; }
  // The failure for which the operator decided to stop the driver, or "".
  const std::string& failure() const { return failure_; }

  // Returns the suffix that makes the next attempt's names differ from all earlier ones.
  std::string NextSuffix(std::string_view purpose) const;

  void Open(Plan& plan, const JobStatus& status, std::string_view session) const;

 private:
  void ReadAnnotations(const JobStatus& status);

  Object job_;
  bool is_open_ = false;
  int64_t number_ = 0;
  int64_t named_number_ = 0;  // The number that generated the names in the status, or 0.
  std::string session_;
  std::string head_;
  std::string failure_;
};

// Returns a merge patch that restores Heliostat's annotations from `previous` to `job`, or null.
// `kubectl replace` drops every annotation that its manifest lacks.
Json LostMetadata(const Object& previous, const Object& job);

// Returns an id that changes when the head's Ray container restarts, or "" if it is not running.
std::string HeadInstance(const Object& head);

}  // namespace heliostat
