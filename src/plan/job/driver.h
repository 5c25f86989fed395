// What the job planner and the engine tell each other about a driver.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "api/core/endpoint.h"
#include "base/json/json.h"
#include "base/time.h"

namespace heliostat {

struct DriverAddress {
  bool operator==(const DriverAddress&) const = default;

  int64_t attempt = 0;
  std::string job_id;
  std::optional<Endpoint> dashboard;  // None while the cluster has no running head.
  std::string shipment;               // The job's code in the store, if it has any.
  std::string token_secret;           // The Secret with Ray's token, if it asks for one.
};

// Ray's latest answer about a driver.
struct DriverReport {
  enum class Answer : uint8_t {
    kNoneYet,
    kUnreachable,  // `message` says why.
    kUnknownJob,   // `session` names the Ray instance that does not know the job.
    kFound,
  };

  bool operator==(const DriverReport&) const = default;
  // Whether Ray was asked for this report after a plan had begun to stop the driver.
  bool was_asked_since_stop() const { return stopping_since && asked_at >= *stopping_since; }

  int64_t attempt = 0;
  Answer answer = Answer::kNoneYet;
  Time asked_at;
  std::string session;
  std::string status;
  std::string message;
  std::optional<Time> start_time;
  std::optional<Time> end_time;
  std::optional<int64_t> exit_code;
  bool is_copying = false;  // The driver has ended, and its log or files are still being copied.
  std::string log_failure;  // Why history lacks a part of its log, if it does.
  std::string files_left;   // Names the output files that history had no room for.
  JsonObject metrics;       // The numbers that the driver printed, once its log has been copied.
  std::optional<Time> stopping_since;  // When a plan first asked to stop it.
};

}  // namespace heliostat
