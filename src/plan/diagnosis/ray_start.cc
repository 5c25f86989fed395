// The rule about a container in which `ray start` refused its flags, or could not start Ray.
#include <algorithm>
#include <array>

#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

struct StartRemedy {
  std::string_view marker;  // In lower case.
  std::string_view remedy;
};

// The first entry whose marker is in Ray's words applies.
constexpr auto kStartRemedies = std::to_array<StartRemedy>({
    {"no such option", "Correct or remove that key of rayStartParams; this Ray does not have it"},
    {"unexpected extra argument",
     "Quote any value in rayStartParams that has a space, since a shell parses the values"},
    {"syntax error",
     "Quote the value in rayStartParams, or correct the command; a shell parses both"},
    {"unexpected eof", "Close the quote in rayStartParams or in the command; a shell parses both"},
    {"not a valid json",
     R"(Quote the JSON for the shell, as in resources: "'{\"disk\": 1}'", or use the group's field `resources`)"},
    {"used by other components",
     "Give each of Ray's ports a number of its own in rayStartParams, outside the workers' ports "
     "10002 to 19999"},
    {"address already in use", "Choose a port that nothing else in the pod listens on"},
    {"already running at",
     "Start Ray only once in the container; remove `ray start` from its command"},
    {"cannot be a custom resource", "Use num-cpus, num-gpus or memory in rayStartParams instead"},
    {"/dev/shm", "Lower object-store-memory, or give the pod a larger /dev/shm"},
    {"minimum allowed", "Raise object-store-memory, which is in bytes, or the container's memory"},
    {"object store",
     "Lower object-store-memory, which is in bytes, or raise the container's memory"},
    {"af_unix path length", "Choose a shorter temp-dir, of at most 39 bytes"},
    {"read-only file system", "Mount a volume, such as an emptyDir, at that path"},
    {"permission denied", "Make that path writable for the container's user, or choose another"},
    {"only be specified when starting head", "Remove it from the workers' rayStartParams"},
    {"invalid value for", "Correct that value in rayStartParams. Sizes are in bytes, with no unit"},
    {"redis", "Check that Redis runs at that address, and check its user name and password"},
    {"cuda_visible_devices", "Lower num-gpus to the number of GPUs that the container has"},
    {"ray[default]", "Install ray[default] in the image"},
    {"", "Correct what the error names, in rayStartParams or in the container's environment"},
});

// Returns the exception that ended a traceback through Ray's own code, or "".
std::string ExceptionOfRay(const Strings& lines) {
  const auto is_frame = [](const std::string& line) { return Trim(line).starts_with("File \""); };
  const auto is_of_start = [&](const std::string& line) {
    return is_frame(line) && (line.contains("/ray/scripts/") || line.contains("/ray/_private/"));
  };
  if (std::ranges::none_of(lines, is_of_start)) return "";
  const auto last_frame = std::find_if(lines.rbegin(), lines.rend(), is_frame).base();
  const auto exception = std::find_if(last_frame, lines.end(), [](const std::string& line) {
    return !line.empty() && !line.starts_with(' ');
  });
  return exception == lines.end() ? "" : *exception;
}

// Returns the sentence in which `ray start`, or the shell that was to run it, says what is wrong.
std::string RefusalIn(const std::string& log) {
  const Strings lines = Split(log, '\n');
  if (lines.empty()) return "";
  if (log.contains("Usage: ray start"))
    return std::string(Cut(LineWith(log, "Error: ", 3), "Error: ").after);
  // After a line at the level PANIC, click prints the same text again with its blanks unfilled.
  if (!LineWith(log, "\tPANIC ", 4).empty()) {
    const std::string error = LineWith(log, "\tERR ", 4);
    return std::string(Cut(error.empty() ? LineWith(log, "\tPANIC ", 4) : error, " -- ").after);
  }
  for (const char* marker : {"unexpected EOF while looking", "syntax error near unexpected"}) {
    if (std::string line = LineWith(log, marker, 2); line.contains("bash: -c: ")) return line;
  }
  return ExceptionOfRay(lines);
}

// `ray start --block` lists the processes whose exit made it stop.
RuleResult ExplainExitedProcess(const StartupDeaths::Run& death) {
  const std::string_view list = Cut(death.last_lines, "subprocesses exited unexpectedly").after;
  const std::string line = LineWith(list, "[exit code=", 20);
  if (line.empty()) return std::nullopt;
  const Halves process =
      Cut(line.contains(" -- ") ? Cut(line, " -- ").after : line, " [exit code=");
  const std::string_view name = Trim(process.before);
  return Trouble{{cause::kRayStart, death.pod,
                  Format("Ray's process {} in pod {} exited with code {}", name, death.pod,
                         Cut(process.after, "]").before),
                  Format("Read {}.out and {}.err in /tmp/ray/session_latest/logs, which survive if "
                         "/tmp/ray is a volume, and check that the container has enough memory",
                         name, name),
                  death.last_lines}};
}

}  // namespace

RuleResult ExplainRayStart(const StartupDeaths::Run& death) {
  constexpr size_t kLongestRefusal = 300;
  std::string refusal = RefusalIn(death.last_lines).substr(0, kLongestRefusal);
  if (refusal.empty()) return ExplainExitedProcess(death);
  if (refusal.ends_with('.')) refusal.pop_back();
  const std::string lower = Lower(refusal);
  std::string_view remedy = std::ranges::find_if(kStartRemedies, [&](const StartRemedy& entry) {
                              return lower.contains(entry.marker);
                            })->remedy;
  // A connection may work the next time, but the same flags will be refused again.
  const bool may_pass = std::ranges::any_of(
      std::array{"connect", "timed out", "timeout", "gcs", "redis", "in use", "oserror"},
      [&](const char* marker) { return lower.contains(marker); });
  if (may_pass && remedy == kStartRemedies.back().remedy)
    remedy =
        "Check that the head is up and can be reached, and check any address or port in "
        "rayStartParams";
  return Trouble{
      {cause::kRayStart, death.pod, Format("`ray start` failed in pod {}: {}", death.pod, refusal),
       std::string(remedy), death.last_lines},
      !may_pass};
}

}  // namespace heliostat
