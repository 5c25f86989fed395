#include "cli/flags.h"

namespace heliostat {

void AddFlags(Flags& flags, KubeOptions& options) {
  flags.Add("--context", options.context, "Aim at this kubeconfig context; or HELIOSTAT_CONTEXT");
  flags.Add("--kubeconfig", options.kubeconfig, "Aim at the cluster of this kubeconfig");
}

void AddFlags(Flags& flags, TargetOptions& options) {
  AddFlags(flags, options.cluster);
  flags.Add("-n,--namespace", options.ns, "The namespace");
}

void AddFlags(Flags& flags, LaunchOptions& options) {
  flags.Add("--python", options.python, "The Python that stands in for the image of local pods");
  AddFlags(flags, options.env, "to set in every local pod");
  flags.AddChoice("--isolation", options.isolation, "namespaces none",
                  "Of local pods, if not the best that this machine has; or HELIOSTAT_ISOLATION");
}

void AddFlags(Flags& flags, EnvOptions& options, std::string_view purpose) {
  flags.Add("-e,--env", options.variables, Format("NAME or NAME=VALUE, {}", purpose));
  flags.Add("--env-file", options.files, Format("A file of NAME=VALUE lines, {}", purpose));
}

void AddFlags(Flags& flags, QuickCluster& sizes) {
  flags.Add("--workers", sizes.workers,
            "Without a manifest: how many workers; with none, the head does the work");
  flags.Add("--cpus", sizes.cpus, "Without a manifest: CPUs for each worker, such as 4 or 0.5");
  flags.Add("--gpus", sizes.gpus, "Without a manifest: GPUs for each worker");
  flags.Add("--memory", sizes.memory, "Without a manifest: memory for each worker, such as 8Gi");
  flags.Add("--image", sizes.image,
            Format("Without a manifest: the image, if not {}", QuickCluster::DefaultImage()));
}

void AddFlags(Flags& flags, MetadataOptions& options) {
  flags.Add("--label", options.labels, "KEY=VALUE, a label to find it by");
  flags.Add("--annotation", options.annotations, "KEY=VALUE, an annotation");
}

void AddFlags(Flags& flags, JobOptions& options) {
  flags.Add("--pip", options.pip, "A requirements file, whose packages Ray installs for the job");
  flags.Add("--runtime-env", options.runtime_env,
            "Fields of Ray's runtime env: a file, or JSON or YAML itself");
  flags.Add("--timeout", options.timeout,
            "Stop the job after this long, such as 2h; time in a queue does not count");
  flags.Add("--retries", options.retries, "How often to run it again if it fails");
  flags.Add("--cluster", options.cluster, "Run on this cluster, such as one from `heliostat up`");
  flags.Add("--priority", options.priority,
            "In a cluster's queue, a higher number goes first; the default is 0");
}

void FileArguments::Declare(Flags& flags) {
  flags.Add("FILE", bare_, "Manifests, folders of them, or - for standard input");
  flags.Add("-f,--filename", flagged_, "The same");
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
