// The steps of a RayJob's plan. A step that returns true has settled the plan, so that no later
// step runs.
#pragma once

#include "plan/diagnosis/diagnose.h"
#include "plan/job/context.h"

namespace heliostat {

inline constexpr std::string_view kRayUnreachable =
    "Ray stopped answering, so the last lines may be missing";

bool Enter(JobContext& ctx, JobState state, std::string message = "");
bool Wait(JobContext& ctx, std::string message);
// Retries the job if its manifest and the cause allow that.
bool FailAttempt(JobContext& ctx, std::string_view cause, std::string message);
// Ends the attempt as `ctx.next.driver_status` says.
bool Conclude(JobContext& ctx);
// Whether the next message has `text`, though either may have had its secrets hidden.
bool HasSaid(const JobContext& ctx, const std::string& text);
// If the deadline has not passed, the job is requeued for then.
bool HasPassed(JobContext& ctx, Time deadline);

// Stops the driver. Returns true once it has ended and its log and files are copied, or once there
// is no point in waiting for that.
bool DriverIsStopped(JobContext& ctx, std::string why);
// Calls DriverIsStopped, and stores `failure`, whose symptoms may vanish while the driver stops.
bool DriverIsGivenUp(JobContext& ctx, std::string why, const std::string& failure);
// Stores why history lacks a part of this attempt's log. An empty `cause` means that it lacks none.
void NoteIncompleteLog(JobContext& ctx, std::string_view cause);

// Stores what the report says of the driver's log: whether it is whole, and the metrics in it.
void NoteCopiedLog(JobContext& ctx);
// If the attempt ends in this plan, and has files that only its pods hold, names those files and
// keeps the pods for a while.
void KeepClusterForFiles(JobContext& ctx);

// Diagnoses a job that has not ended, and asks for the evidence that is lacking.
std::optional<Trouble> Examine(JobContext& ctx);
// Fails the job, with no retry, if its trouble is permanent.
bool GiveUp(JobContext& ctx, const std::optional<Trouble>& trouble);
// Fails an attempt whose driver was stopped for a failure that no longer shows.
bool FinishGivingUp(JobContext& ctx);
// Puts the trouble, if there is any, in the job's next message and in an event.
void ReportTrouble(JobContext& ctx, const std::optional<Trouble>& trouble);

// Ends the attempt if its driver has ended by itself.
bool TakeVerdict(JobContext& ctx);
// These two end the attempt if its head is lost, and if its workers keep crashing.
bool LoseHead(JobContext& ctx);
bool LoseWorkers(JobContext& ctx);
// Acts on what Ray last said of a driver that has not ended, and submits the driver if that is due.
void ApplyDriverReport(JobContext& ctx);

}  // namespace heliostat
