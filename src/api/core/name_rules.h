// Kubernetes' rules for names. Each check returns an error message, or nullopt for a valid name.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heliostat {

using Complaint = std::optional<std::string>;

// Checks an RFC 1123 label, which can be part of a host name.
Complaint CheckDnsLabel(std::string_view name, size_t limit = 63);
// Checks an RFC 1035 label, which must also start with a letter.
Complaint CheckServiceName(std::string_view name, size_t limit = 63);
// Checks an RFC 1123 subdomain, which is the rule for the names of most kinds.
Complaint CheckDnsName(std::string_view name);

Complaint CheckLabelKey(std::string_view key);
Complaint CheckLabelValue(std::string_view value);
// Checks a key of a ConfigMap or Secret, which becomes a file name.
Complaint CheckDataKey(std::string_view key);
// Checks that a path stays inside the volume that it is relative to.
Complaint CheckRelativePath(std::string_view path);

// Whether one of the checks above found nothing wrong but the length.
bool IsTooLong(const Complaint& complaint);

// Derives from `seed` a five-character suffix like the one that `generateName` appends.
std::string NameSuffix(std::string_view seed);

}  // namespace heliostat
