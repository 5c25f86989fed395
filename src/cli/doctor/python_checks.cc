#include <unistd.h>

#include <cstdlib>

#include "api/cluster/spec.h"
#include "backends/local/config.h"
#include "backends/local/interpreter.h"
#include "backends/local/launch.h"
#include "base/cleanup.h"
#include "base/json/text.h"
#include "base/os/process.h"
#include "base/ray_version.h"
#include "cli/doctor/checks.h"
#include "cli/doctor/processor.h"

namespace heliostat {
namespace {

// Finds Ray without importing it, since importing a Ray for another processor would crash.
constexpr const char* kDescribePython = R"(import sys
sys.path[:] = [folder for folder in sys.path if folder]
import importlib.util, json, os
ray = importlib.util.find_spec("ray")
print(json.dumps({"version": sys.version.split()[0], "program": sys.executable,
                  "ray": ray and ray.origin and os.path.dirname(ray.origin),
                  "flyte": [name for name in ("flytekit", "flyte") if importlib.util.find_spec(name)],
                  "hook": bool(importlib.util.find_spec("heliostat"))}))
)";

// A local pod inherits only some variables, so it cannot use a Ray that is found by PYTHONPATH.
StringMap PodEnvironment() {
  const Result<Launch> launch = Launch::Capture();
  return launch ? launch->Variables() : StringMap();
}

// Uses a temporary stamp folder, so that neither a cached result nor a full disk affects the check.
Result<std::string> ImportRay(const Path& python) {
  std::error_code error;
  const Path temporary = std::filesystem::temp_directory_path(error);
  std::string stamps = (error ? Path("/tmp") : temporary) / "heliostat-XXXXXX";
  if (mkdtemp(stamps.data()) == nullptr) return FailFromErrno("make", stamps);
  const Cleanup remove([&stamps] { std::ignore = RemoveTree(stamps); });
  return CheckRay(python, PodEnvironment(), stamps);
}

CheckResult ExamineRay(const Path& python) {
  const std::string pip = ShellQuote(python.native()) + " -m pip install";
  const Result<std::string> version = ImportRay(python);
  if (!version) {
    const Halves halves = Cut(version.error().message, "\n");
    return {"ray", Health::kProblem, std::string(halves.before),
            halves.found ? std::string(halves.after) : Format("Run `{} \"ray[default]\"`", pip)};
  }
  if (RayVersion::Parse(*version).value_or(RayVersion()) < kFirstRayWithTokens) {
    return {
        "ray", Health::kWarning,
        Format("Ray {} has no token authentication, so anyone who can reach its ports can run code",
               *version),
        Format("Run `{} --upgrade \"ray[default]>=2.52\"`", pip)};
  }
  return {"ray", Health::kOk, Format("Ray {}, with the `default` extras", *version)};
}

// `description` is absent if the Python did not run.
CheckResult ExamineProcessor(const Path& python, JsonView description) {
  std::vector<NativeFile> ray;
  if (const Path folder = description["ray"].Text(); !folder.empty()) {
    for (const char* file :
         {"_raylet.so", "core/src/ray/raylet/raylet", "core/src/ray/gcs/gcs_server"}) {
      ray.push_back(NativeFile::Read(folder / file));
    }
  }
  // `python` may be a wrapper script, such as a pyenv shim.
  NativeFile program = NativeFile::Read(python);
  if (program.processors.empty() && description["program"].exists())
    program = NativeFile::Read(description["program"].Text());
  return JudgeProcessors(MachineProcessor(), program, ray);
}

CheckResult ExamineFlyte(const Path& python, JsonView description) {
  if (description["flyte"].Items().empty())
    return {"flyte", Health::kOk, "Flyte is not installed, so there is nothing to check"};
  const std::string consequence = "Ray tasks would run in one process, with no workers";
  if (!description["hook"].IsTrue()) {
    return {"flyte", Health::kWarning, "Heliostat's Python package is missing, so " + consequence,
            Format("Run `{} -m pip install` on Heliostat's wheel, or on python/ in its source",
                   ShellQuote(python.native()))};
  }
  const Result<std::string> report = RunForOutput({.argv = {python, "-m", "heliostat"}});
  if (report) return {"flyte", Health::kOk, std::string(Trim(LastLines(*report, 1)))};
  const std::string cause(Trim(LastLines(report.error().message, 1)));
  if (cause == "HELIOSTAT_FLYTE is off")
    return {"flyte", Health::kWarning, cause + ", so " + consequence, "Unset it"};
  return {"flyte", Health::kProblem, cause,
          "Install a version of Flyte that Heliostat's Python package supports, or upgrade that "
          "package"};
}

Result<Json> Describe(const Path& python) {
  TRY_ASSIGN(const std::string printed, RunForOutput({.argv = {python, "-c", kDescribePython},
                                                      .environment = PodEnvironment()}));
  Json description = ParseJson(LastLines(Trim(printed), 1)).value_or(Json());
  if (!JsonView(description)["version"].exists())
    return Fail(Code::kInvalid, "it does not behave like a Python 3 interpreter");
  return description;
}

}  // namespace

CheckResult ExamineConfig(const Home& home) {
  const std::string file = home.config();
  const Result<LocalConfig> config = LocalConfig::Load(file);
  if (!config) {
    return {"config", Health::kProblem, Join(Split(config.error().message, '\n'), "; "),
            "Correct " + file};
  }
  if (!Exists(file))
    return {"config", Health::kOk, Format("there is no {}, which is optional", file)};

  Strings faults;
  Strings fixes;
  const auto need_folder = [&](const std::string& user, const Path& folder) {
    if (folder.empty() || IsDirectory(folder)) return;
    faults.push_back(Format("{}: there is no folder {}", user, folder.native()));
    fixes.push_back(Format("Run `mkdir -p {}`", ShellQuote(folder.native())));
  };
  for (const ImageRule& rule : config->images) {
    const std::string user = "image " + rule.pattern;
    need_folder(user, rule.directory);
    if (rule.python.empty()) continue;
    const Result<Path> python = FindPython(rule.python);
    const Result<std::string> ray = python ? ImportRay(*python) : Failure(python.error());
    if (ray) continue;
    faults.push_back(Format("{}: {}", user, Cut(ray.error().message, "\n").before));
    fixes.push_back(Format("Give {} a Python that has \"ray[default]\"", user));
  }
  for (const auto& [claim, folder] : config->claims) need_folder("claim " + claim, folder);
  if (!faults.empty()) {
    fixes.push_back("Or correct " + file);
    return {"config", Health::kProblem, Join(faults, "; "), Join(fixes, "\n")};
  }
  return {"config", Health::kOk,
          Format("{} maps {} and {}", file, Count(std::ssize(config->images), "image"),
                 Count(std::ssize(config->claims), "claim"))};
}

CheckResults ExaminePython(const std::string& choice) {
  const std::string fix =
      "Run `heliostat setup`, or name a Python that has Ray with --python or HELIOSTAT_PYTHON";
  const Result<Path> python = FindPython(choice);
  if (!python) {
    return {
        {"python", Health::kProblem, std::string(Cut(python.error().message, ". ").before), fix}};
  }
  const Result<Json> description = Describe(*python);
  if (!description) {
    CheckResults results = {{"python", Health::kProblem,
                             Format("{} does not run: {}", python->native(),
                                    Trim(LastLines(description.error().message, 1))),
                             fix}};
    // The cause may be that this Python was built for another processor.
    if (const CheckResult processor = ExamineProcessor(*python, {});
        processor.health == Health::kProblem)
      results.push_back(processor);
    return results;
  }
  return {{"python", Health::kOk,
           Format("Python {} at {}", JsonView(*description)["version"].Text(), python->native())},
          ExamineRay(*python),
          ExamineProcessor(*python, *description),
          ExamineFlyte(*python, *description)};
}

}  // namespace heliostat
