// The rules about a worker or a driver that a signal ended, or that ran out of memory.
#include <algorithm>
#include <array>

#include "api/labels.h"
#include "plan/cluster/ray_nodes.h"
#include "plan/diagnosis/activity.h"
#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

struct FatalSignal {
  int number;
  std::string_view name;
  std::string_view as_python_says;
  std::string_view remedy;
};

constexpr auto kFatalSignals = std::to_array<FatalSignal>({
    {11, "SIGSEGV", "Segmentation fault",
     "Native code accessed invalid memory. Check the arguments of the last call in the stack, and "
     "the version of its library"},
    {6, "SIGABRT", "Aborted",
     "Native code aborted. Its reason is above the stack; check the last call in the stack, and "
     "the version of its library"},
    {7, "SIGBUS", "Bus error",
     "A file that is mapped into memory has shrunk, or its disk is full. If that is /dev/shm, give "
     "it more room, or use less shared memory"},
    {4, "SIGILL", "Illegal instruction",
     "A library was built for a newer processor. Install another build of it, or choose other "
     "nodes"},
    {8, "SIGFPE", "Floating",
     "Native code divided by zero. Check the arguments of the last call in the stack"},
});

const FatalSignal* SignalIn(std::string_view log) {
  const auto* found = std::ranges::find_if(kFatalSignals, [&](const FatalSignal& signal) {
    return log.contains(Format("*** {} received", signal.name)) ||
           log.contains(Format("Fatal Python error: {}", signal.as_python_says));
  });
  return found == kFatalSignals.end() ? nullptr : found;
}

// Keeps the worker's own output and Python frames, and drops the native stack and Ray's markers.
std::string LastLinesOfWorker(std::string_view log) {
  constexpr size_t kMostFrames = 8;
  Strings lines;
  size_t frames = 0;
  for (std::string& line : Split(log, '\n')) {
    const std::string_view text = Trim(line);
    const bool is_noise = std::ranges::any_of(
        std::array{":job_id:", ":task_", ":actor_name:", "@ ", "PC: @", "Extension modules:"},
        [&](const char* start) { return text.starts_with(start); });
    const bool is_frame =
        text.starts_with("File \"") && text.contains(", line ") && !text.contains(", in ");
    if (text.empty() || is_noise || text.contains("] logging.cc:")) continue;
    if (is_frame && (text.contains("-packages/ray/") || ++frames > kMostFrames)) continue;
    lines.push_back(std::move(line));
  }
  return LogTail(Join(lines, "\n"));
}

Object PodOfCrash(Evidence& evidence, JsonView crash) {
  return PodsByRayNode(evidence.AskRay(Topic::kRayNodes),
                       evidence.context.pods)[crash["node"].Text()];
}

Diagnosis DescribeCrash(Evidence& evidence, JsonView crash) {
  const Object pod = PodOfCrash(evidence, crash);
  const std::string what = crash["what"].Text();
  const std::string where = pod ? " in pod " + pod.name() : "";
  const std::string detail = crash["detail"].Text();
  if (crash["isOutOfMemory"].IsTrue()) {
    // The rest of Ray's account is general advice.
    const std::string_view facts =
        Cut(Cut(detail, "Refer to the doc").before, " Ray killed this").before;
    return {cause::kOutOfMemory, pod.name(),
            Format("Ray killed {}{}, because {} ran out of memory", what, where,
                   evidence.context.settings.can.images ? "the pod" : "this machine"),
            RemedyForTaskMemory(evidence, pod), std::string(Trim(facts))};
  }
  const std::string log = crash["log"].Text();
  Diagnosis found{
      .cause = cause::kWorkerCrashed, .pod = pod.name(), .evidence = LastLinesOfWorker(log)};
  const std::string worker = Format("The worker of {}{}", what, where);
  if (const FatalSignal* signal = SignalIn(log)) {
    found.summary = Format("{} crashed with {}", worker, signal->name);
    found.remedy = signal->remedy;
  } else if (detail.contains("SIGTERM") || log.contains("SIGTERM")) {
    found.summary = worker + " was ended with SIGTERM";
    found.remedy = "Find what sends the signal, such as code that ends its own process group";
  } else if (detail.contains("exits with an exit code") || detail.contains("sys.exit")) {
    found.summary = worker + " exited, because the code called sys.exit";
    found.remedy =
        "Return or raise an exception instead. argparse exits too, if it is given the "
        "worker's own arguments";
    if (found.evidence.empty()) found.evidence = LogTail(detail);
  } else if (!crash["log"].exists()) {
    found.summary = worker + " died, and its log could not be read";
    found.remedy =
        "Look in the driver's log for the worker's last lines. The usual causes are a crash in "
        "native code and a lack of memory";
    found.evidence = LogTail(detail);
  } else {
    found.summary = worker + " ended without a traceback, so it got SIGKILL or called os._exit";
    found.remedy =
        "If the code does not end its own process, the kernel killed it for lack of "
        "memory. " +
        RemedyForTaskMemory(evidence, pod);
  }
  return found;
}

// When a worker dies, Ray kills those that ran its tasks, so a crash that left a trace comes first.
JsonView MostTellingCrash(const Evidence& evidence, JsonView crashes) {
  JsonView newest;
  for (const JsonView crash : crashes["newest"].Items()) {
    if (crash["at"].Timestamp() < evidence.context.status.start_time) break;
    if (crash["isOutOfMemory"].IsTrue() || SignalIn(crash["log"].Text()) != nullptr) return crash;
    if (!newest.exists()) newest = crash;
  }
  return newest;
}

}  // namespace

std::string RemedyForTaskMemory(const Evidence& evidence, const Object& pod) {
  constexpr const char* kThreshold = "RAY_memory_usage_threshold";
  const std::string group = pod.Label(label::kGroup);
  const JsonView container = evidence.PodSpecOf(group)["containers"][0];
  const std::string limit = container["resources"]["limits"]["memory"].ScalarText();
  std::string remedy =
      "Use less memory in each task or actor, or run fewer at once by raising their num_cpus";
  if (!evidence.context.settings.can.images) {
    remedy += ", or free some of this machine's memory. Memory limits have no effect in local mode";
  } else if (limit.empty()) {
    remedy += ", or give its group more memory in resources.requests and resources.limits";
  } else {
    remedy += Format(", or raise resources.limits.memory of group {} above {}", group, limit);
  }
  if (const JsonView threshold = container["env"].Find("name", kThreshold); threshold.exists())
    remedy += Format(". The manifest sets {} to {}; Ray's default is 0.95", kThreshold,
                     threshold["value"].Text());
  return remedy;
}

RuleResult ExplainFatalCrash(Evidence& evidence) {
  // The question is another than while the job ran, so that its answer is not from before the end.
  const JsonView crash = MostTellingCrash(evidence, evidence.AskRay(Topic::kRayCrashes, "ended"));
  if (!crash.exists()) return std::nullopt;
  return Trouble{DescribeCrash(evidence, crash)};
}

RuleResult ExplainRecentCrash(Evidence& evidence) {
  constexpr Duration kReportWindow = 5min;
  const std::optional<Time> last = ActivityOf(evidence)["lastCrash"].Timestamp();
  if (!last || evidence.HasElapsed(*last, kReportWindow)) return std::nullopt;
  const JsonView crashes = evidence.AskRay(Topic::kRayCrashes);
  const JsonView crash = MostTellingCrash(evidence, crashes);
  if (!crash.exists() ||
      evidence.HasElapsed(crash["at"].Timestamp().value_or(*last), kReportWindow))
    return std::nullopt;
  // Ray retries a task three times by default. More crashes than that may go on for ever.
  const bool recurs = crashes["count"].Int() > 4;
  Trouble found{.diagnosis = DescribeCrash(evidence, crash), .is_past = !recurs};
  if (recurs) found.diagnosis.summary += ", and the job's workers keep dying";
  return found;
}

RuleResult ExplainCrashedDriver(Evidence& evidence) {
  constexpr int64_t kKill = 9;
  const JobContext& context = evidence.context;
  const int64_t code = context.report.exit_code.value_or(
      ParseInt(context.job.Annotation(annotation::kExitCode)).value_or(0));
  // A shell reports a signal as 128 plus its number, and Python as a negative number.
  const int64_t number = code < 0 ? -code : code - 128;
  const std::string log =
      LastLinesOfWorker(Cut(Cut(evidence.driver_message, "last available logs").after, "\n").after);
  if (number == kKill) {
    return Trouble{
        {cause::kDriverCrashed, "", "The driver was killed with SIGKILL",
         "Unless someone killed it, the kernel did so for lack of memory. Use less memory in the "
         "driver, for example by calling ray.get on fewer results, or give it more memory",
         log}};
  }
  const auto* signal = std::ranges::find(kFatalSignals, number, &FatalSignal::number);
  if (signal == kFatalSignals.end()) return std::nullopt;
  return Trouble{
      {cause::kDriverCrashed, "", Format("The driver crashed with {}", signal->name),
       std::string(signal->remedy) + ". With PYTHONFAULTHANDLER=1, Python prints the stack", log}};
}

}  // namespace heliostat
