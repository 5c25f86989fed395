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
