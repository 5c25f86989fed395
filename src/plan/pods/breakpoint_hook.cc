#include "plan/pods/breakpoint_hook.h"

#include "api/labels.h"
#include "base/format.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::string_view kBreakpointSource =
#include "embedded/heliostat_breakpoint.py.inc"
    ;

constexpr std::string_view kDebuggerVolume = "heliostat-debugger";
constexpr std::string_view kDebuggerFolder = "/heliostat-debugger";

}  // namespace

void AddBreakpointHook(const Cluster& cluster, std::string_view ray_start, Json& pod,
                       Json& container) {
  if (cluster.object.Annotation(annotation::kDebugger) != kPdbDebugger ||
      !IsShellCommand(container))
    return;
  Json volume = JsonObject{{"name", kDebuggerVolume}};
  AddFileFromAnnotation(pod, volume, "sitecustomize.py", annotation::kBreakpointHook,
                        kBreakpointSource);
  Append(At(pod, {"spec"}), "volumes", std::move(volume));
  MountReadOnly(container, kDebuggerVolume, kDebuggerFolder);
  AddDefaultVariable(container, Variable(kBreakpointsVariable, "/tmp/ray/breakpoints"));

  // The user's own commands may set PYTHONPATH, so ours comes after them if it can.
  const std::string extend_path =
      Format(R"(export PYTHONPATH={}"${{PYTHONPATH:+:$PYTHONPATH}}"; )", kDebuggerFolder);
  if (!PutBeforeRayStart(container, ray_start, extend_path))
    At(container, {"args"}) = ToJson(Strings{extend_path + JsonView(container)["args"][0].Text()});
}

}  // namespace heliostat
