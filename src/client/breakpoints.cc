#include "client/breakpoints.h"

#include <algorithm>
#include <set>

#include "api/core/pod.h"
#include "api/job/spec.h"
#include "api/job/status.h"
#include "api/labels.h"
#include "base/async/semaphore.h"
#include "base/json/text.h"
#include "client/exec.h"
#include "plan/pods/breakpoint_hook.h"

namespace heliostat {
namespace {

constexpr std::string_view kAttachScript =
#include "embedded/heliostat_attach.py.inc"
    ;

// A file's name starts with its process's id, and a process that was killed leaves its file behind.
constexpr std::string_view kListScript = R"([ -z "$RAY_DEBUG" ] || exit {}
for file in "${}"/*.json; do
  name=${{file##*/}}
  kill -0 "${{name%%-*}}" && cat "$file"
done 2>/dev/null
exit 0)";
constexpr int kExitForRayDebug = 3;

Failure LeftToRay(std::string_view where) {
  return Fail(Code::kInvalid,
              "{} sets RAY_DEBUG, which leaves breakpoint() to Ray's own debugger; remove that "
              "variable to use `heliostat debug`",
              where);
}

Result<> CheckRuntimeEnvKeepsHook(const Object& job) {
  const Json parsed = ParseRuntimeEnv(job["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject());
  const JsonView env = parsed;
  if (!env["env_vars"]["RAY_DEBUG"].Text().empty()) return LeftToRay("the job's runtime env");
  // Ray appends the pod's PYTHONPATH whenever it has a folder of its own to add.
  const JsonView path = env["env_vars"]["PYTHONPATH"];
  if (!path.exists() || path.Text().contains("PYTHONPATH") || env["working_dir"].exists() ||
      env["py_modules"].exists())
    return {};
  return Fail(Code::kInvalid,
              "the job's runtime env replaces PYTHONPATH, which `heliostat debug` needs for its "
              "breakpoint() hook; end its value with :${{PYTHONPATH}}");
}

bool HasBreakpointHook(const Object& pod) {
  return !pod.Annotation(annotation::kBreakpointHook).empty();
}

Result<> CheckPodsHaveHook(const Object& cluster, const Objects& pods) {
  if (pods.empty() || std::ranges::any_of(pods, HasBreakpointHook)) return {};
  if (cluster.Annotation(annotation::kDebugger) != kPdbDebugger) {
    return Fail(Code::kInvalid,
                "cluster {} lacks the annotation `{}: {}`, so breakpoint() goes to Ray's own "
                "debugger. `heliostat run` and `heliostat up` add that to a new cluster. For this "
                "one, add it and start the pods again",
                cluster.name(), annotation::kDebugger, kPdbDebugger);
  }
  return Fail(Code::kInvalid,
              "the pods of cluster {} have no hook for breakpoint(). Restart them if they are "
              "older than the annotation {}. The hook also needs an operator of this release. If "
              "the Ray container's own command starts Ray, it must be `command: [bash, -c]` with "
              "the script as the one item of `args`",
              cluster.name(), annotation::kDebugger);
}

// Looks into all the pods of a cluster, a few at a time.
class BreakpointSearch {
 public:
  explicit BreakpointSearch(Target& target)
      : target_(target), running_(target.loop(), 8), ended_(target.loop()) {}

  // If `submission` is not empty, the breakpoints of Ray's other jobs are left out.
  Async<std::vector<Breakpoint>> Run(Objects pods, std::string submission) {
    found_ = std::vector<Breakpoint>();
    TaskGroup tasks;
    for (const Object& pod : pods) {
      if (HasBreakpointHook(pod) && RayContainerStatus(pod)["state"]["running"].exists() &&
          !pod.is_deleting())
        tasks.Spawn(running_.Run(LookInto(pod, submission)));
    }
    while (!tasks.empty()) co_await ended_.Wait();
    if (found_) std::ranges::sort(*found_, {}, &Breakpoint::since);
    co_return found_;
  }

 private:
  Task<> LookInto(Object pod, std::string submission) {
    const Cleanup notify([this] { ended_.Notify(); });
    Strings argv = {"sh", "-c", Format(kListScript, kExitForRayDebug, kBreakpointsVariable)};
    const Result<CommandOutput> listed =
        co_await WithTimeout(target_.loop(), 20s, RunInPod(target_, pod, std::move(argv)));
    if (FailedWith(listed, Code::kDenied)) found_ = Failure(listed.error());
    if (listed && listed->exit_code == kExitForRayDebug) found_ = LeftToRay("pod " + pod.name());
    if (!found_) co_return;
    if (!listed || listed->exit_code != 0) {
      // A pod that is ending fails once, and is not looked into again.
      if (failures_.insert(pod.uid()); failures_.count(pod.uid()) == 2)
        target_.listener().Notice("cannot look for breakpoints in pod {}: {}", pod.name(),
                                  listed ? Trim(listed->err) : listed.error().message);
      co_return;
    }
    for (const std::string& line : Split(listed->out, '\n')) {
      const Json parsed = ParseJson(line).value_or(Json());
      const JsonView record = parsed;
      const std::string owner = record["submission"].Text();
      if (!record.exists() || (!submission.empty() && !owner.empty() && owner != submission))
        continue;
      found_->push_back({pod, record["place"].Text(), record["socket"].Text(),
                         record["python"].Text("python"), record["since"].Number().value_or(0)});
    }
  }

  Target& target_;
  Semaphore running_;
  Signal ended_;
  Result<std::vector<Breakpoint>> found_;
  std::multiset<std::string> failures_;
};

}  // namespace

void AskForDebugger(Kind kind, Json& object) {
  if (!OwnClusterSpec(kind, object).exists()) return;
  Json& choice = At(object, {"metadata", "annotations", annotation::kDebugger});
  if (choice.is_null()) choice = kPdbDebugger;
}

Async<std::vector<Breakpoint>> AwaitBreakpoints(Target& target, FoundObject found) {
  const bool is_job = found.kind == Kind::kRayJob;
  if (is_job) CO_TRY(CheckRuntimeEnvKeepsHook(found.object));
  BreakpointSearch search(target);
  for (bool is_first = true;; is_first = false) {
    const Result<Object> object = co_await target.Get(found.kind, found.object.name());
    if (is_job && (FailedWith(object, Code::kNotFound) ||
                   (object && IsFinal(JobStatus::StateOf((*object)["status"])))))
      co_return std::vector<Breakpoint>();
    CO_TRY(object);
    const Result<Object> cluster = co_await ClusterOf(target, found.kind, *object);
    if (!FailedWith(cluster, Code::kNotFound)) CO_TRY(cluster);
    Objects pods;
    if (cluster) {
      CO_TRY_ASSIGN(pods, co_await target.PodsOf(cluster->key()));
      CO_TRY(CheckPodsHaveHook(*cluster, pods));
    }
    const bool is_shared = is_job && !JobSpec::Read((*object)["spec"]).owns_cluster();
    const std::string submission = is_shared ? (*object)["status"]["jobId"].Text() : "";
    if (!is_shared || !submission.empty()) {
      CO_TRY_ASSIGN(std::vector<Breakpoint> waiting, co_await search.Run(pods, submission));
      if (!waiting.empty()) co_return waiting;
    }
    if (is_first) target.listener().Notice("waiting for a breakpoint(); press Ctrl-C to exit");
    // On Kubernetes, each look costs the API server a connection to every pod.
    co_await target.loop().Sleep(target.is_local() ? Duration(250ms)
                                                   : Duration(1s + (100ms * std::ssize(pods))));
  }
}

Async<bool> AttachToBreakpoint(Target& target, Breakpoint breakpoint, const PdbConsole& console) {
  ExecRequest request{
      .argv = {breakpoint.python, "-I", "-S", "-c", std::string(kAttachScript), breakpoint.socket},
      .has_input = true};
  CO_TRY_ASSIGN(const PodProcessPtr process,
                co_await StartInPod(target, breakpoint.pod, std::move(request)));
  bool is_at_prompt = false;
  Signal prompted(target.loop());
  const auto show = [&](std::string_view bytes) -> Result<> {
    // pdb sends nothing after the zero byte, until it has its line.
    is_at_prompt = bytes.ends_with('\0');
    prompted.Notify();
    return console.show(is_at_prompt ? bytes.substr(0, bytes.size() - 1) : bytes);
  };
  std::string complaint;
  const auto keep = [&](std::string_view bytes) -> Result<> {
    complaint = LastLines(complaint.append(bytes), 3);
    return {};
  };
  std::optional<Result<int>> code;
  const auto await_end = [&]() -> Task<> { code = co_await process->Wait(show, keep); };
  const auto answer_prompts = [&]() -> Task<> {
    while (true) {
      while (!is_at_prompt) co_await prompted.Wait();
      const std::string line = co_await console.read_line();
      if (line.empty()) co_return;
      is_at_prompt = false;
      std::ignore = co_await process->WriteInput(line);
    }
  };
  co_await Race(target.loop(), await_end(), answer_prompts());
  if (!code) co_return false;
  if (is_at_prompt) {
    CO_TRY(console.show("\n"));
    CO_TRY(*code);
    co_return Fail(Code::kUnavailable,
                   "the process has ended, or another `heliostat debug` has taken it over");
  }
  CO_TRY(*code);
  if (**code == 0 || complaint.empty()) co_return true;
  co_return Fail(Code::kUnavailable, "cannot reach the breakpoint in pod {}: {}",
                 breakpoint.pod.name(), Trim(complaint));
}

}  // namespace heliostat
