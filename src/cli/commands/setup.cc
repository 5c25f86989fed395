#include <unistd.h>

#include "backends/local/home.h"
#include "backends/local/interpreter.h"
#include "base/os/process.h"
#include "base/version.h"
#include "cli/commands/commands.h"
#include "cli/output/console.h"

namespace heliostat {
namespace {

Result<> RunShowingOutput(const Strings& words) {
  TRY_ASSIGN(
      const pid_t child,
      Spawn({.argv = words,
             .descriptors = {{STDOUT_FILENO, STDERR_FILENO}, {STDERR_FILENO, STDERR_FILENO}}}));
  const int code = AwaitExit(child);
  if (code != 0) return Fail(Code::kUnavailable, "`{}` exited with {}", Join(words, " "), code);
  return {};
}

Result<> MakeEnvironment(const Path& folder) {
  constexpr std::string_view kRemedy = "On Debian and Ubuntu, `apt install python3-venv` adds";
  if (!FindProgram("python3", GetEnv("PATH")))
    return Fail(Code::kNotFound, "there is no python3 on PATH. {} one", kRemedy);
  // --clear discards an environment that is half made, or whose Python has been removed.
  const Result<> made = RunToEnd({.argv = {"python3", "-m", "venv", "--clear", folder}});
  if (made) return {};
  return Fail(Code::kUnavailable, "python3 cannot make a virtual environment. {} that\n{}", kRemedy,
              made.error().message);
}

class SetupCommand : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Add("PACKAGE", packages_, "Another package to install, as you would name it to pip");
    flags.Add("--ray VERSION", version_,
              Format("Install this version of Ray (default: the installed one, or {})",
                     kDefaultRayVersion));
  }

  Async<int> Run(IoLoop& /*loop*/) override {
    CO_TRY_ASSIGN(const Home home, Home::Open());
    const Path folder = home.own_python();
    const Path python = folder / "bin/python";
    if (!Exists(python) || !Exists(folder / "bin/pip")) CO_TRY(MakeEnvironment(folder));
    if (version_.empty() && !Exists(folder / "bin/ray")) version_ = kDefaultRayVersion;
    packages_.push_back(version_.empty() ? "ray[default]" : "ray[default]==" + version_);

    Say("installing {} into {}", Join(packages_, ", "), folder.native());
    Strings install = {python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check",
                       "--"};
    install.insert(install.end(), packages_.begin(), packages_.end());
    CO_TRY(RunShowingOutput(install));
    CO_TRY_ASSIGN(const std::string version,
                  CheckRay(python, CurrentEnvironment(), home.checked_pythons()));

    Say("Ray {} is ready", version);
    if (const Path usual = FindPython("").value_or(python); usual != python) {
      Say("jobs will still use {}, because of PATH or HELIOSTAT_PYTHON; --python chooses this one",
          usual.native());
    }
    Print(python.native() + "\n");
    co_return 0;
  }

 private:
  Strings packages_;
  std::string version_;
};

}  // namespace

SubcommandPtr MakeSetup() { return std::make_unique<SetupCommand>(); }

}  // namespace heliostat
