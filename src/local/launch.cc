#include "local/launch.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/encoding.h"
#include "base/json_text.h"
#include "base/process.h"

namespace heliostat {
namespace {

constexpr int64_t kFormatVersion = 1;

// Importing Ray takes half a second, so each installation is imported only until that has worked.
constexpr const char* kCheckRay = R"(import hashlib, importlib.util, os, pathlib, sys
sys.path[:] = [folder for folder in sys.path if folder]
for name in ("ray", "aiohttp", "aiohttp_cors", "grpc", "opencensus", "prometheus_client"):
    if not importlib.util.find_spec(name):
        sys.exit("it has no " + ("Ray" if name == "ray" else name + ", which Ray's dashboard needs"))
state = [(path, os.stat(path).st_mtime_ns) for path in sys.path if os.path.exists(path)]
state += [(entry.name, entry.stat().st_mtime_ns)
          for entry in os.scandir(os.path.dirname(importlib.util.find_spec("ray").origin))]
stamp = pathlib.Path(sys.argv[1], hashlib.sha256(repr(state).encode()).hexdigest())
if not stamp.exists():
    import ray
    stamp.touch()
)";

bool IsInherited(const std::string& name) {
  static const Strings kNames = Words(
      "PATH HOME USER LOGNAME LANG LANGUAGE TZ SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE");
  // These would aim a pod at another cluster, or make pods share one folder.
  static const Strings kMisleading = Words(
      "RAY_ADDRESS RAY_API_SERVER_ADDRESS RAY_TMPDIR RAY_AUTH_MODE RAY_AUTH_TOKEN "
      "RAY_AUTH_TOKEN_PATH");
  if (std::ranges::count(kMisleading, name) > 0) return false;
  return std::ranges::count(kNames, name) > 0 || name.starts_with("PIP_") ||
         name.starts_with("UV_") || name.starts_with("RAY_") || name.starts_with("LC_") ||
         Lower(name).ends_with("_proxy");
}

// The interpreter that a script's first line names, or else the one beside it.
Path InterpreterOf(const Path& script) {
  const std::string head = ReadFile(script, 4096).value_or("");
  const Strings words = Words(Cut(head, "\n").before.substr(head.starts_with("#!") ? 2 : 0));
  if (!words.empty() && Path(words[0]).filename().string().starts_with("python")) return words[0];
  return script.parent_path() / "python3";
}

Result<Path> FindPython(std::string choice) {
  if (choice.empty()) choice = GetEnv("HELIOSTAT_PYTHON");
  if (choice.empty()) {
    if (const auto ray = FindProgram("ray", GetEnv("PATH"))) return InterpreterOf(*ray);
    return Fail(
        Code::kNotFound,
        "there is no `ray` on PATH. Install it with `pip install \"ray[default]\"`, or name "
        "a Python that has it with --python or HELIOSTAT_PYTHON");
  }
  if (IsDirectory(choice) && Exists(Path(choice) / "bin/python"))
    return Path(choice) / "bin/python";
  if (choice.contains('/')) return choice;
  if (const auto found = FindProgram(choice, GetEnv("PATH"))) return *found;
  return Fail(Code::kNotFound, "there is no Python called {} on PATH", choice);
}

}  // namespace

Result<Launch> Launch::Capture(const std::string& python, const Strings& variables) {
  Launch launch;
  std::error_code error;
  launch.directory = std::filesystem::current_path(error);
  if (error) return Fail(Code::kNotFound, "cannot use the current folder: {}", error.message());
  TRY_ASSIGN(const Path interpreter, FindPython(python));
  // Links are not followed: a virtual environment's Python is one.
  launch.python = (launch.directory / interpreter).lexically_normal();
  launch.umask = ::umask(0);
  ::umask(launch.umask);

  const StringMap ours = CurrentEnvironment();
  for (const auto& [name, value] : ours) {
    if (IsInherited(name)) launch.inherited[name] = value;
  }
  for (const std::string& variable : variables) {
    const Halves halves = Cut(variable, "=");
    if (halves.before.empty() || (!halves.found && !ours.contains(variable))) {
      return Fail(Code::kInvalid, "--env {}: no such variable is set; give NAME or NAME=VALUE",
                  variable);
    }
    launch.overrides[std::string(halves.before)] =
        halves.found ? halves.after : Lookup(ours, variable);
  }
  return launch;
}

Result<> Launch::CheckRay(const Path& stamps) const {
  TRY(MakeDirectories(stamps));
  if (access(python.c_str(), X_OK) != 0) return FailFromErrno("run the Python", python.native());
  StringMap environment = inherited;
  Overlay(environment, overrides);
  const Result<> found =
      RunToEnd({.argv = {python, "-c", kCheckRay, stamps}, .environment = environment});
  if (found) return {};
  return Fail(Code::kNotFound,
              "{0} cannot run Ray: {1}\nInstall it with `{0} -m pip install \"ray[default]\"`, or "
              "choose another Python with --python",
              python.native(), LastLines(found.error().message, 1));
}

Json Launch::ToSecret(const Key& key) const {
  Json secret = NewObject(Kind::kSecret, key);
  At(secret, {"type"}) = "heliostat/launch";
  At(secret, {"data", "launch.json"}) =
      Base64(WriteJson(JsonObject{{"version", kFormatVersion},
                                  {"python", python.native()},
                                  {"directory", directory.native()},
                                  {"umask", umask},
                                  {"inherited", ToJson(inherited)},
                                  {"overrides", ToJson(overrides)}}));
  return secret;
}

Result<Launch> Launch::FromSecret(const Object& secret) {
  const Json stored =
      ParseJson(DecodeBase64(secret["data"]["launch.json"].Text()).value_or("")).value_or(Json());
  const JsonView view = stored;
  if (view["version"].Int() != kFormatVersion) {
    return Fail(Code::kNotFound,
                "no Python was stored for it; create it with `heliostat run` or `apply`");
  }
  return Launch{.python = view["python"].Text(),
                .directory = view["directory"].Text(),
                .umask = static_cast<mode_t>(view["umask"].Int().value_or(022)),
                .inherited = view["inherited"].TextFields(),
                .overrides = view["overrides"].TextFields()};
}

}  // namespace heliostat
