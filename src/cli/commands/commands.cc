#include "cli/commands/commands.h"

#include <array>

#include "submit/submit_options.h"
#include "submit/submitter.h"

namespace heliostat {

std::span<const SubcommandEntry> Commands() {
  static constexpr auto kCommands = std::to_array<SubcommandEntry>({
      {"run", "FILE... | --from CRONJOB | -- COMMAND...",
       "Run a manifest's job or service, or a command", MakeRun, kExitNoVerdict},
      {"up", "NAME [FILE...]", "Start a cluster that stays, for `run --cluster`", MakeUp},
      {"apply", "-f FILE", "Create or update the objects in a manifest", MakeApply},
      {"get", "KIND [NAME...]", "List jobs, services, cronjobs, clusters or pods", MakeGet},
      {"logs", "JOB | service/NAME | pod/NAME",
       "Print the output of a driver, a service's replicas, or a pod", MakeLogs},
      {"outputs", "JOB", "List or copy the files that a job wrote in its shipped folder",
       MakeOutputs},
      {"wait", "JOB... | service/NAME | -l SELECTOR",
       "Wait for jobs' verdicts, or for a service to serve", MakeWait, kExitNoVerdict},
      {"why", "JOB | service/NAME | cronjob/NAME",
       "Explain a state or an end, for a job also after it is deleted", MakeWhy},
      {"top", "JOB | cluster/NAME | service/NAME",
       "Show the CPU, memory and GPUs that each pod uses", MakeTop},
      {"stack", "JOB | cluster/NAME", "Print the Python stacks of the driver and the workers",
       MakeStack},
      {"describe", "JOB", "Show a run's command, code, packages, times, outputs and metrics",
       MakeDescribe},
      {"diff", "JOB JOB", "Compare two runs, with their code", MakeDiff},
      {"checkout", "JOB DIR", "Restore the code that a run shipped", MakeCheckout},
      {"rerun", "JOB... | -l SELECTOR [-- COMMAND...]",
       "Run past jobs again, and exit with their verdict", MakeRerun, kExitNoVerdict},
      {"rollback", "SERVICE", "Return a service to the last revision that served", MakeRollback},
      {"stop", "JOB... | -l SELECTOR", "Stop jobs' drivers", MakeStop},
      {"suspend", "JOB | KIND/NAME", "Take a job, a service or a cluster down, or pause a cronjob",
       MakeSuspend},
      {"resume", "JOB | KIND/NAME", "Start a suspended job, service, cluster or cronjob again",
       MakeResume},
      {"delete", "KIND NAME... | KIND -l SELECTOR | -f FILE",
       "Delete jobs, services, cronjobs, clusters or pods", MakeDelete},
      {"scale", "CLUSTER --replicas N", "Change the size of a worker group", MakeScale},
      {"ui", "", "Open a web page of jobs, clusters, services and schedules", MakeUi},
      {"dashboard", "JOB | service/NAME | cluster/NAME",
       "Serve Ray's dashboard on a private loopback address", MakeDashboard},
      {"exec", "JOB | KIND/NAME -- COMMAND...", "Run a command in a pod, with a terminal or pipes",
       MakeExec, kExitNoVerdict},
      {"port-forward", "JOB | KIND/NAME [LOCAL:]REMOTE...",
       "Forward loopback ports of this machine to a pod", MakePortForward},
      {"debug", "JOB | service/NAME | cluster/NAME", "Attach pdb to a breakpoint() that waits",
       MakeDebug},
      {"check", "FILE...", "Find the mistakes in manifests, offline", MakeCheck},
      {"render", "FILE...", "Print the objects that manifests would make, offline", MakeRender},
      {"pack", "DIR", "Print a folder's digest, and what of it would ship", MakePack},
      {.name = "submit", .run = RunSubmitter, .describe = SubmitOptions::Describe},
      {"operator", "", "Run the Kubernetes controller", MakeOperator},
      {"install", "", "Print or apply the operator's manifests", MakeInstall},
      {"serve", "", "Serve the web page, and the REST routes of KubeRay's API server", MakeServe},
      {"setup", "[PACKAGE...]", "Install Ray for local jobs, in an environment of its own",
       MakeSetup},
      {"doctor", "", "Find what this machine or a cluster lacks, and how to fix it", MakeDoctor},
  });
  return kCommands;
}

}  // namespace heliostat
