#pragma once

#include <cstdint>
#include <string>

#include "api/job/status.h"
#include "plan/plan.h"

namespace heliostat {

// What a job remembers about its current attempt, beyond what KubeRay's status can hold.
// It lives in annotations. Those copied from another job, or left by an earlier attempt, are void.
class Attempt {
 public:
  // Stands for the session of an attempt that another operator began.
  static constexpr std::string_view kUnknownSession = "unknown";

  Attempt(const Object& job, const JobStatus& status);

  // Whether the annotations describe the attempt that the status does.
  bool is_open() const { return is_open_; }
  // Counts from 1, and includes the attempts that were suspended. While none is open, the last.
  int64_t number() const { return number_; }
  // Whether we began the attempt that the status describes, even if its annotations have been lost.
  bool has_our_names() const { return named_number_ > 0; }
  // The Ray that we set out to submit to. Empty if we have not.
  const std::string& session() const { return session_; }
  // The head that the driver depends on. Empty until there may be a driver.
  const std::string& head() const { return head_; }
  // What we set out to stop the driver for. Empty unless the attempt was given up.
  const std::string& failure() const { return failure_; }

  // The five characters that tell the next attempt's names from all earlier ones.
  std::string NextSuffix(std::string_view purpose) const;

  void Open(Plan& plan, const JobStatus& status, std::string_view session) const;

 private:
  void ReadAnnotations(const JobStatus& status);

  Object job_;
  bool is_open_ = false;
  int64_t number_ = 0;
  int64_t named_number_ = 0;  // The number that the names in the status were made from, or 0.
  std::string session_;
  std::string head_;
  std::string failure_;
};

// A merge patch that gives `job` back the annotations of ours that it had as `previous`, or null.
// `kubectl replace` drops every annotation that its manifest lacks.
Json LostMetadata(const Object& previous, const Object& job);

// Changes whenever the head's Ray container is started anew. Empty if it is not running.
std::string HeadInstance(const Object& head);

}  // namespace heliostat
