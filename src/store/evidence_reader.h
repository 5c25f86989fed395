#pragma once

#include <memory>
#include <optional>

#include "plan/diagnosis/question.h"
#include "ray/jobs_client.h"
#include "store/backend.h"

namespace heliostat {

// Looks up the evidence that diagnosis asks for. `backend` must outlive the reader.
class EvidenceReader {
 public:
  EvidenceReader(EventLoop& loop, Backend& backend) : loop_(loop), backend_(backend) {}

  // Each call takes a bounded time, and returns an answer of a bounded size.
  Async<Json> Answer(Question question);

 private:
  Async<Json> LookUp(const Question& question);
  Async<Json> AskRay(const Question& question);

  EventLoop& loop_;
  Backend& backend_;
  std::unique_ptr<Http> dashboard_;
  std::optional<JobsClient> client_;
};

}  // namespace heliostat
