#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cli/target.h"

namespace heliostat {

// Prints a job's output to standard output, each attempt's after the last one's.
class DriverOutput {
 public:
  // On Kubernetes a job's cluster waits for the command that created it to read the output.
  enum class Reader : uint8_t { kCreator, kOnlooker };

  // Begins with the attempt that `job` is at. `target` must outlive the result.
  static std::unique_ptr<DriverOutput> For(Target& target, const Object& job, Reader reader);

  DriverOutput() = default;
  DriverOutput(const DriverOutput&) = delete;
  DriverOutput& operator=(const DriverOutput&) = delete;
  virtual ~DriverOutput() = default;

  // Keeps printing up to the attempt that `job` is at. With `is_last`, or if that attempt has
  // ended, all that it has written so far is printed by the time this returns.
  virtual Async<> CatchUp(const Object& job, bool is_last) = 0;

  // Of the current attempt.
  bool has_begun() const { return printed_ > 0; }
  bool has_reader() const { return has_reader_; }

 protected:
  void Emit(std::string_view bytes);

  int64_t attempt_ = 1;
  int64_t printed_ = 0;  // Of that attempt.

 private:
  bool has_reader_ = true;
};

// Says so if history lacks a part of the log of the attempt that `job` is at.
void SayIfLogIsIncomplete(const Object& job);

// Counts from 1, also for a job that has not begun.
int64_t CurrentAttempt(const Object& job);
// The attempt that the user asked for, if the job has had it, or else the current one.
Result<int64_t> ChooseAttempt(const Object& job, std::optional<int64_t> asked);

// Of a container, or of the first if `container` is empty.
Async<> ReadPodLog(Target& target, const Object& pod, std::string container, bool follow,
                   BodySink sink);

}  // namespace heliostat
