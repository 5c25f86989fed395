#include "backends/local/interpreter.h"

#include <unistd.h>

#include "backends/local/home.h"
#include "base/os/process.h"

namespace heliostat {
namespace {

// Importing Ray takes half a second, so a successful check is cached for each installation.
constexpr const char* kCheckRay = R"(import contextlib, hashlib, importlib.util, os, pathlib, sys
sys.path[:] = [folder for folder in sys.path if folder]
for name in ("ray", "aiohttp", "aiohttp_cors", "grpc", "opencensus", "prometheus_client"):
    if not importlib.util.find_spec(name):
        sys.exit("it has no " + ("Ray" if name == "ray" else name + ", which Ray's dashboard needs"))
state = [(path, os.stat(path).st_mtime_ns) for path in sys.path if os.path.exists(path)]
state += [(entry.name, entry.stat().st_mtime_ns)
          for entry in os.scandir(os.path.dirname(importlib.util.find_spec("ray").origin))]
stamp = pathlib.Path(sys.argv[1], hashlib.sha256(repr(state).encode()).hexdigest())
if not (version := stamp.exists() and stamp.read_text()):
    from ray import __version__ as version
    with contextlib.suppress(OSError):
        stamp.write_text(version)
print("\n" + version)
)";

// Returns the Python that a script's shebang names, or else the python3 beside the script.
Path InterpreterOf(const Path& script) {
  const std::string head = ReadFile(script, 4096).value_or("");
  const Strings words = Words(Cut(head, "\n").before.substr(head.starts_with("#!") ? 2 : 0));
  if (!words.empty() && Path(words[0]).filename().string().starts_with("python")) return words[0];
  return script.parent_path() / "python3";
}

Result<Path> LocatePython(std::string choice) {
  if (choice.empty()) choice = GetEnv("HELIOSTAT_PYTHON");
  if (choice.empty()) {
    if (const auto ray = FindProgram("ray", GetEnv("PATH"))) return InterpreterOf(*ray);
    if (const Result<Home> home = Home::Open(); home && Exists(home->own_python() / "bin/ray"))
      return home->own_python() / "bin/python";
    return Fail(Code::kNotFound,
                "there is no `ray` on PATH. Run `heliostat setup` to install it, or name a Python "
                "that has it with --python or HELIOSTAT_PYTHON");
  }
  if (IsDirectory(choice) && Exists(Path(choice) / "bin/python"))
    return Path(choice) / "bin/python";
  if (choice.contains('/')) return choice;
  if (const auto found = FindProgram(choice, GetEnv("PATH"))) return *found;
  return Fail(Code::kNotFound, "there is no Python called {} on PATH", choice);
}

}  // namespace

Result<Path> FindPython(std::string choice) {
  TRY_ASSIGN(const Path found, LocatePython(std::move(choice)));
  // Symlinks are not resolved, because a virtual environment's Python is a symlink.
  std::error_code error;
  return std::filesystem::absolute(found, error).lexically_normal();
}

Result<std::string> CheckRay(const Path& python, const StringMap& environment, const Path& stamps) {
  TRY(MakeDirectories(stamps));
  if (access(python.c_str(), X_OK) != 0) return FailFromErrno("run the Python", python.native());
  const Result<std::string> printed =
      RunForOutput({.argv = {python, "-c", kCheckRay, stamps}, .environment = environment});
  if (printed) return std::string(Trim(LastLines(*printed, 1)));
  return Fail(Code::kNotFound,
              "{0} cannot run Ray: {1}\nInstall it with `{0} -m pip install \"ray[default]\"`, or "
              "choose another Python with --python",
              python.native(), LastLines(printed.error().message, 1));
}

}  // namespace heliostat
