#include "cli/commands/commands.h"

#include "submit/submit_options.h"
#include "submit/submitter.h"

namespace heliostat {
namespace {

constexpr SubcommandEntry kStartCommands[] = {
    {"run", "FILE... | --from CRONJOB | -- COMMAND...",
     "Run a command or a manifest on Ray, and follow its output",
     "--workers 2 --working-dir . -- python train.py", MakeRun, kExitNoVerdict},
    {"apply", "-f FILE", "Create or update the objects in a manifest, and exit",
     "-f nightly.yaml --working-dir .", MakeApply},
    {"up", "NAME [FILE...]", "Start a cluster that jobs can share with `run --cluster`",
     "team --workers 2 --idle-timeout 30m", MakeUp},
    {"rerun", "JOB... | -l SELECTOR [-- COMMAND...]",
     "Run past jobs again, with the code that they had", "train@3 -- python train.py --epochs 5",
     MakeRerun, kExitNoVerdict},
    {.name = "submit", .run = RunSubmitter, .describe = SubmitOptions::Describe},
};

constexpr SubcommandEntry kFollowCommands[] = {
    {"get", "KIND [NAME...]", "List jobs, services, cronjobs, clusters or pods", "jobs --all",
     MakeGet},
    {"ui", "", "Open a web page of jobs, clusters, services and schedules", "--context my-cluster",
     MakeUi},
    {"logs", "JOB | service/NAME | pod/NAME", "Print the output of a job, a service or a pod",
     "train --follow", MakeLogs},
    {"wait", "JOB... | service/NAME | -l SELECTOR",
     "Wait until jobs have ended, or until a service serves", "train --timeout 2h", MakeWait,
     kExitNoVerdict},
    {"why", "JOB | service/NAME | cronjob/NAME",
     "Explain what a job, service or cronjob waits for, or how it ended", "train", MakeWhy},
};

constexpr SubcommandEntry kResultsCommands[] = {
    {"outputs", "JOB", "List or copy the files that a job wrote", "train --to results",
     MakeOutputs},
    {"describe", "JOB", "Show a job's command, code, packages, times, outputs and metrics",
     "train@3", MakeDescribe},
    {"diff", "JOB JOB", "Compare the settings, metrics and code of two jobs", "train@2 train@3",
     MakeDiff},
    {"checkout", "JOB DIR", "Copy the code that a job ran into a folder", "train@3 old-code",
     MakeCheckout},
};

constexpr SubcommandEntry kChangeCommands[] = {
    {"stop", "JOB... | -l SELECTOR", "Stop running jobs", "train", MakeStop},
    {"suspend", "JOB | KIND/NAME",
     "Delete the pods of a job, service or cluster until `resume`, or pause a cronjob",
     "cluster/team", MakeSuspend},
    {"resume", "JOB | KIND/NAME", "Start a suspended job, service, cluster or cronjob again",
     "cluster/team", MakeResume},
    {"scale", "CLUSTER --replicas N", "Change the size of a worker group", "team --replicas 4",
     MakeScale},
    {"rollback", "SERVICE", "Return a service to an earlier revision", "predict", MakeRollback},
    {"delete", "KIND NAME... | KIND -l SELECTOR | -f FILE",
     "Delete jobs, services, cronjobs, clusters or pods", "job train", MakeDelete},
};

constexpr SubcommandEntry kDebugCommands[] = {
    {"top", "JOB | cluster/NAME | service/NAME", "Show the CPU, memory and GPUs that each pod uses",
     "train", MakeTop},
    {"stack", "JOB | cluster/NAME", "Print the Python stacks of the driver and the workers",
     "train", MakeStack},
    {"debug", "JOB | service/NAME | cluster/NAME",
     "Open pdb where the code has called breakpoint()", "train", MakeDebug},
    {"exec", "JOB | KIND/NAME -- COMMAND...", "Run a command in a pod", "train -- bash", MakeExec,
     kExitNoVerdict},
    {"port-forward", "JOB | KIND/NAME [LOCAL:]REMOTE...", "Forward local ports to a pod",
     "train 6006", MakePortForward},
    {"dashboard", "JOB | service/NAME | cluster/NAME",
     "Print a local address for Ray's dashboard, and forward it", "train", MakeDashboard},
};

constexpr SubcommandEntry kPreviewCommands[] = {
    {"check", "FILE...", "Find the mistakes in manifests", "job.yaml", MakeCheck},
    {"render", "FILE...", "Print the pods and other objects that manifests would create",
     "job.yaml", MakeRender},
    {"pack", "DIR", "Show which files of a folder would be shipped, and their digest", ". --list",
     MakePack},
    {"doctor", "", "Find what this machine or a cluster lacks, and how to fix it",
     "--context my-cluster", MakeDoctor},
};

constexpr SubcommandEntry kSetUpCommands[] = {
    {"setup", "[PACKAGE...]", "Install Ray for local jobs, in a virtual environment of its own",
     "torch pandas", MakeSetup},
    {"install", "", "Print or apply the manifests that install the operator",
     "--apply --wait --context my-cluster --image IMAGE --submitter-image IMAGE", MakeInstall},
    {"operator", "", "Run the Kubernetes operator", "--dry-run --context my-cluster", MakeOperator},
    {"serve", "", "Serve the web page, and the REST routes of KubeRay's API server",
     "--listen 127.0.0.1:8888", MakeServe},
};

constexpr CommandGroup kGroups[] = {
    {"Start work", kStartCommands},
    {"Follow it", kFollowCommands},
    {"Get its results", kResultsCommands},
    {"Change it", kChangeCommands},
    {"Debug it", kDebugCommands},
    {"Check before you run", kPreviewCommands},
    {"Install and operate", kSetUpCommands},
};

}  // namespace

std::span<const CommandGroup> Commands() { return kGroups; }

}  // namespace heliostat
