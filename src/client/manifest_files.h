#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/manifest.h"
#include "client/listener.h"
#include "plan/settings.h"

namespace heliostat {

// Reads files, the manifests in folders, and for "-" standard input.
Result<ManifestSet> ReadManifestFiles(const Strings& paths);

// Returns a finding if every Ray object in the files was skipped, or every object of any kind.
std::optional<Finding> FindAllSkipped(const ManifestSet& set);
// Adds the result of FindAllSkipped to the set's errors.
void RefuseIfAllSkipped(ManifestSet& set);

// Adds to the set's errors what a backend with these capabilities would refuse. Unless the caller
// `will_ship` them, that includes local paths.
void AddRefusals(ManifestSet& set, Capabilities can, bool will_ship = true);

// Returns the lint warnings about each manifest, and about its references to the others.
std::vector<Finding> FindWarnings(const ManifestSet& set);
// Passes the set's findings and warnings to `listener`, and fails if there are errors. The failure
// has no message, since the errors say it all.
Result<> ReportFindings(const ManifestSet& set, const Listener& listener);

// Gives each manifest without a namespace `fallback`. A namespace that differs from `asked_for`,
// the value of --namespace, is an error.
void AssignNamespace(ManifestSet& set, const std::string& asked_for, const std::string& fallback);

}  // namespace heliostat
