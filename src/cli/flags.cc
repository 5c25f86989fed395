#include "cli/flags.h"

namespace heliostat {

void AddFlags(Flags& flags, KubeOptions& options) {
  flags.Add("--context NAME", options.context,
            "Use this kubeconfig context instead of this machine (or set HELIOSTAT_CONTEXT)");
  flags.Add("--kubeconfig FILE", options.kubeconfig,
            "Use the cluster of this kubeconfig instead of this machine");
}

void AddFlags(Flags& flags, TargetOptions& options) {
  AddFlags(flags, options.cluster);
  flags.Add("-n,--namespace NAME", options.ns, "Use this namespace");
}

void AddFlags(Flags& flags, LaunchOptions& options) {
  flags.Add("--python PATH", options.python,
            "Run local pods with this Python, which takes the place of their image");
  AddFlags(flags, options.env, "in every local pod");
  flags.AddChoice(
      "--isolation", options.isolation, "namespaces none",
      "How to isolate local pods (default: namespaces where possible; or set HELIOSTAT_ISOLATION)");
}

void AddFlags(Flags& flags, EnvOptions& options, std::string_view where) {
  flags.Add("-e,--env NAME[=VALUE]", options.variables,
            Format("Set this variable {}; with no VALUE, copy it from your shell", where));
  flags.Add("--env-file FILE", options.files, Format("Set the variables of this file {}", where));
}

void AddFlags(Flags& flags, QuickCluster& sizes) {
  flags.Add("--workers", sizes.workers,
            "Without a manifest: the number of workers (default 0: the head does the work)");
  flags.Add("--cpus N", sizes.cpus,
            "Without a manifest: the CPUs of each worker, such as 4 or 0.5");
  flags.Add("--gpus", sizes.gpus, "Without a manifest: the GPUs of each worker");
  flags.Add("--memory SIZE", sizes.memory,
            "Without a manifest: the memory of each worker, such as 8Gi");
  flags.Add("--image IMAGE", sizes.image,
            Format("Without a manifest: the image (default {})", QuickCluster::DefaultImage()));
}

void AddFlags(Flags& flags, MetadataOptions& options) {
  flags.Add("--label KEY=VALUE", options.labels, "Add a label");
  flags.Add("--annotation KEY=VALUE", options.annotations, "Add an annotation");
}

void AddFlags(Flags& flags, JobOptions& options) {
  flags.Add("--pip FILE", options.pip, "Have Ray install the packages of this requirements file");
  flags.Add("--runtime-env FILE", options.runtime_env,
            "Add the fields of this file, or of inline JSON or YAML, to Ray's runtime env");
  flags.Add("--timeout", options.timeout,
            "Stop the job after this long, such as 2h, not counting time in a queue");
  flags.Add("--retries", options.retries, "Run a job that fails up to this many more times");
  flags.Add("--cluster NAME", options.cluster,
            "Run on this existing cluster, such as one from `heliostat up`");
  flags.Add("--priority N", options.priority,
            "The job's priority in that cluster's queue; higher goes first (default 0)");
}

void FileArguments::Declare(Flags& flags) {
  flags.Add("FILE", bare_, "A manifest, a folder of manifests, or - for standard input");
  flags.Add("-f,--filename FILE", flagged_, "Another way to give FILE, as in kubectl");
}

Result<> FileArguments::CheckGiven() const {
  return All().empty() ? Fail(Code::kInvalid, "name a manifest") : Result<>();
}

Strings FileArguments::All() const {
  Strings all = bare_;
  all.insert(all.end(), flagged_.begin(), flagged_.end());
  return all;
}

}  // namespace heliostat
