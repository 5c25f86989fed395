// The groups of flags that several commands share.
#pragma once

#include "cli/subcommand.h"
#include "client/job_options.h"
#include "client/local_launch.h"
#include "client/quick_job.h"
#include "client/target.h"

namespace heliostat {

void AddFlags(Flags& flags, KubeOptions& options);
void AddFlags(Flags& flags, TargetOptions& options);
void AddFlags(Flags& flags, LaunchOptions& options);
void AddFlags(Flags& flags, QuickCluster& sizes);
void AddFlags(Flags& flags, MetadataOptions& options);
void AddFlags(Flags& flags, JobOptions& options);
// `where` tells the reader of the help where the variables are set.
void AddFlags(Flags& flags, EnvOptions& options, std::string_view where);

// Manifests named on a command line, bare or after -f.
class FileArguments {
 public:
  void Declare(Flags& flags);
  Result<> CheckGiven() const;
  Strings All() const;

 private:
  Strings bare_;
  Strings flagged_;
};

}  // namespace heliostat
