#include "cli/commands/commands.h"

#include <array>

#include "submit/submit_options.h"
#include "submit/submitter.h"

namespace heliostat {

std::span<const SubcommandEntry> Commands() {
  static constexpr auto kCommands = std::to_array<SubcommandEntry>({
      {"run", "FILE... | --from CRONJOB | -- COMMAND...",
       "Run a manifest's job, or a command, and exit with its verdict", MakeRun, kExitNoVerdict},
      {"apply", "-f FILE", "Create or update the objects in a manifest", MakeApply},
      {"get", "KIND [NAME...]", "List jobs, cronjobs, clusters or pods", MakeGet},
      {"logs", "JOB | pod/NAME", "Print a driver's output, or a pod's", MakeLogs},
      {"outputs", "JOB", "List or copy the files that a job wrote in its shipped folder",
       MakeOutputs},
      {"wait", "JOB", "Wait for a job, and exit with its verdict", MakeWait, kExitNoVerdict},
      {"why", "JOB | cronjob/NAME", "Explain a job's state or its end, also after it is deleted",
       MakeWhy},
      {"rerun", "JOB", "Run a past job again, and exit with its verdict", MakeRerun,
       kExitNoVerdict},
      {"stop", "JOB", "Stop a job's driver", MakeStop},
      {"suspend", "JOB | cluster/NAME | cronjob/NAME",
       "Take a job or a cluster down, or pause a cronjob", MakeSuspend},
      {"resume", "JOB | cluster/NAME | cronjob/NAME",
       "Start a suspended job, cluster or cronjob again", MakeResume},
      {"delete", "KIND NAME... | -f FILE", "Delete jobs, cronjobs, clusters or pods", MakeDelete},
      {"scale", "CLUSTER --replicas N", "Change the size of a worker group", MakeScale},
      {"dashboard", "JOB | cluster/NAME", "Serve Ray's dashboard on a private loopback address",
       MakeDashboard},
      {"check", "FILE...", "Find the mistakes in manifests, offline", MakeCheck},
      {"render", "FILE...", "Print the objects that manifests would make, offline", MakeRender},
      {"pack", "DIR", "Print a folder's digest, and what of it would ship", MakePack},
      {.name = "submit", .run = RunSubmitter, .describe = SubmitOptions::Describe},
      {"operator", "", "Run the Kubernetes controller", MakeOperator},
      {"install", "", "Print or apply the operator's manifests", MakeInstall},
      {"serve", "", "Serve the REST routes of KubeRay's API server", MakeServe},
      {"setup", "[PACKAGE...]", "Install Ray for local jobs, in an environment of its own",
       MakeSetup},
      {"doctor", "", "Find what this machine or a cluster lacks, and how to fix it", MakeDoctor},
  });
  return kCommands;
}

}  // namespace heliostat
