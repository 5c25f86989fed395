// The rule about a driver that ended with an exception whose cause lies in how Ray works.
#include <algorithm>
#include <array>

#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

struct KnownException {
  std::string_view marker;
  const char* cause;
  std::string_view summary;
  std::string_view remedy;
};

constexpr auto kKnownExceptions = std::to_array<KnownException>({
    {"OutOfDiskError", cause::kObjectStoreFull,
     "The object store is full, and the disk that Ray would spill objects to is too full as well",
     "Raise object-store-memory, hold fewer objects at once, or give /tmp/ray a disk with room"},
    {"ObjectStoreFullError", cause::kObjectStoreFull,
     "The object store is full of objects that are still in use",
     "Raise object-store-memory, or hold fewer objects at once by deleting their references"},
    {"OwnerDiedError", cause::kObjectLost,
     "An object was lost, because the task or actor that made it with ray.put or .remote has ended",
     "Return the value itself instead of a reference to it, or keep that actor alive for as long "
     "as the object is needed"},
    {"ObjectReconstructionFailed", cause::kObjectLost,
     "An object was lost with its node, and Ray could not compute it again",
     "Raise max_retries or max_task_retries of the task that makes it, or use nodes that are not "
     "preempted or scaled down"},
    {"ObjectLostError", cause::kObjectLost, "An object was lost with the node that held it",
     "Make it in a task with max_retries instead of with ray.put, or use nodes that are not "
     "preempted or scaled down"},
    {"ObjectFetchTimedOutError", cause::kObjectLost,
     "An object could not be fetched from the node that holds it",
     "Check that the pods can reach each other on every port, and that the object store has room"},
    {"UnschedulableError", cause::kInfeasible, "Ray gave up on placing a task or an actor",
     "Correct its scheduling strategy or its resources. A hard node affinity needs a live node"},
    {"CUDA out of memory", cause::kOutOfMemory, "A GPU ran out of memory",
     "Use smaller batches, or raise num_gpus so that fewer tasks share a GPU"},
    {"Too many open files", cause::kTooManyOpenFiles, "A process reached its limit on open files",
     kOpenFilesRemedy},
    {"No available ports", cause::kWorkerCannotStart,
     "Every port between min-worker-port and max-worker-port is taken",
     "Widen that range in rayStartParams, or leave it out"},
    {"FUNCTION_SIZE_ERROR_THRESHOLD", cause::kNotSerializable,
     "A task or an actor captures a large value, which Ray would send with its code",
     "Put the value in the object store with ray.put, and pass the reference as an argument"},
    {"Could not serialize the", cause::kNotSerializable,
     "A task's code or argument holds something that cannot be pickled, such as a lock or a "
     "connection",
     "Create that inside the task or the actor. ray.util.inspect_serializability finds it"},
    {"Unable to set up cluster storage", cause::kMissingObject,
     "Ray Train's storage_path is not shared by all nodes",
     "Set storage_path to a bucket, or to a volume that every pod mounts"},
});

// Returns the traceback with which the driver ended. Workers' lines begin with their name in
// parentheses, and Ray's wrappers repeat a worker's traceback after the driver's own.
std::string FatalTraceback(std::string_view log) {
  Strings lines = Split(log, '\n');
  std::erase_if(lines, [](const std::string& line) { return line.starts_with('('); });
  const auto last = std::find(lines.rbegin(), lines.rend(), "Traceback (most recent call last):");
  if (last == lines.rend()) return "";
  // If much follows a traceback, the driver has caught that exception and gone on.
  constexpr std::ptrdiff_t kMostLinesAfter = 40;
  const auto is_frame = [](const std::string& line) { return line.starts_with("  File \""); };
  if (std::find_if(lines.rbegin(), last, is_frame) - lines.rbegin() > kMostLinesAfter) return "";
  // An error that Ray wraps is announced on the line before its traceback.
  const auto first = (last + std::min<std::ptrdiff_t>(3, lines.rend() - last)).base();
  return Join(std::span(first, lines.end()), "\n");
}

// The driver could import the module, or else the exception would not have come from a worker.
RuleResult ExplainModuleOfWorker(const std::string& traceback) {
  const std::string line = LineWith(traceback, "No module named '", 40);
  const bool is_from_worker = traceback.contains("RayTaskError") || traceback.contains("ray::") ||
                              traceback.contains("RaySystemError") ||
                              traceback.contains("failed to import on the worker") ||
                              traceback.contains("cloudpickle") ||
                              traceback.contains("function_manager.py");
  if (line.empty() || !is_from_worker) return std::nullopt;
  return Trouble{
      {cause::kMissingModule, "",
       Format("A worker cannot import the module {}", Cut(Cut(line, "named '").after, "'").before),
       "Workers do not get the driver's sys.path, or what it installs. Ship the module with the "
       "runtime env's working_dir or py_modules, add it to the runtime env's pip or to PYTHONPATH "
       "in env_vars, or put it in every group's image",
       line}};
}

// Ray's native code ends a process with a line of the severity C, and then a native stack.
RuleResult ExplainFatalErrorOfRay(std::string_view log) {
  const Halves halves = Cut(log, "\n*** StackTrace Information ***");
  const std::string line = LineWith(halves.before, " C ", 3);
  if (!halves.found || !line.starts_with('[') || halves.after.contains("\nTraceback"))
    return std::nullopt;
  const std::string_view before = LastLines(halves.before, 5);
  if (before.contains("errno=24") || before.contains("Too many open files")) {
    return Trouble{{cause::kTooManyOpenFiles, "", "The driver reached its limit on open files",
                    std::string(kOpenFilesRemedy), std::string(before)}};
  }
  return Trouble{{cause::kDriverCrashed, "",
                  Format("Ray's own code ended the driver: {}", Cut(line, ": ").after),
                  "Check that the head's raylet and GCS were up, and that the driver has the "
                  "cluster's version of Ray",
                  std::string(before)}};
}

}  // namespace

RuleResult ExplainException(Evidence& evidence) {
  // Ray's message has only the last ten lines, and the log is gone with the cluster.
  const JsonView log = evidence.AskRay(Topic::kRayDriverLog, "ended");
  const std::string traceback =
      log.exists() ? FatalTraceback(log.Text())
                   : std::string(Cut(evidence.driver_message, "last available logs").after);
  for (const KnownException& known : kKnownExceptions) {
    const Strings lines = Split(traceback, '\n');
    // An indented line is source code, which may name an exception that did not occur.
    const auto line = std::ranges::find_if(lines, [&](const std::string& text) {
      return !text.starts_with(' ') && text.contains(known.marker);
    });
    if (line != lines.end())
      return Trouble{
          {known.cause, "", std::string(known.summary), std::string(known.remedy), *line}};
  }
  RuleResult found = ExplainModuleOfWorker(traceback);
  return found ? found : ExplainFatalErrorOfRay(log.Text());
}

}  // namespace heliostat
