#include <array>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/local_service.h"
#include "local/supervisor/keeper.h"
#include "local/supervisor/namespaces.h"
#include "local/supervisor/supervisor.h"
#include "submit/submitter.h"

namespace heliostat {
namespace {

constexpr auto kCommands = std::to_array<SubcommandEntry>({
    {"run", "Run a manifest's job, or `-- COMMAND`, and exit with its verdict", MakeRun,
     kExitNoVerdict},
    {"apply", "Create or update the objects in a manifest", MakeApply},
    {"get", "List jobs, clusters or pods", MakeGet},
    {"logs", "Print a driver's output, or a pod's", MakeLogs},
    {"wait", "Wait for a job, and exit with its verdict", MakeWait, kExitNoVerdict},
    {"why", "Explain a job's state or its end, also after it is deleted", MakeWhy},
    {"rerun", "Run a past job again, and exit with its verdict", MakeRerun, kExitNoVerdict},
    {"stop", "Stop a job's driver", MakeStop},
    {"suspend", "Take a job or a cluster down until it is resumed", MakeSuspend},
    {"resume", "Start a suspended job or cluster again", MakeResume},
    {"delete", "Delete jobs, clusters or pods", MakeDelete},
    {"scale", "Change the size of a worker group", MakeScale},
    {"dashboard", "Open Ray's dashboard on a private loopback address", MakeDashboard},
    {"check", "Find the mistakes in manifests, offline", MakeCheck},
    {"render", "Print the objects that manifests would make, offline", MakeRender},
    {"pack", "Print a folder's digest, and what of it would ship", MakePack},
    {.name = "submit",
     .summary = "Run a command on any Ray cluster, as `ray job submit` does",
     .run = RunSubmitter},
    {"operator", "Run the Kubernetes controller", MakeOperator},
    {"install", "Print or apply the operator's manifests", MakeInstall},
    {"serve", "Serve the REST routes of KubeRay's API server", MakeServe},
    {"doctor", "Find what this machine or a cluster lacks, and how to fix it", MakeDoctor},
});

// The background processes of local mode, which are this same program.
int RunInternal(const std::string& role, const Strings& words) {
  if (role == "keeper") return RunKeeper(words);
  Result<> outcome = Fail(Code::kInvalid, "there is no internal role \"{}\"", role);
  if (role == "service") outcome = RunLocalService(Home(words.front(), words.back()));
  if (role == "pod") outcome = RunSupervisor(PodFolder(words.front()));
  if (role == "network") outcome = HoldNetwork(words.front());
  if (!outcome) Say("{}", outcome.error().message);
  return outcome ? 0 : kExitFailure;
}

}  // namespace
}  // namespace heliostat

int main(int argc, char** argv) {
  heliostat::Strings words(argv + 1, argv + argc);
  // As KubeRay's chart starts its operator.
  if (heliostat::Path(argv[0]).filename() == "manager") words.insert(words.begin(), "operator");
  if (words.size() > 2 && words[0] == "internal")
    return heliostat::RunInternal(words[1], {words.begin() + 2, words.end()});
  return heliostat::Dispatch(heliostat::kCommands, words);
}
