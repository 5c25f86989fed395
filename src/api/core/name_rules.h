// What Kubernetes accepts as a name. Each check returns what is wrong, or nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heliostat {

using Complaint = std::optional<std::string>;

// Fit to be part of a host name (RFC 1123).
Complaint CheckDnsLabel(std::string_view name, size_t limit = 63);
// The same, and starting with a letter (RFC 1035), as a Service's name must.
Complaint CheckServiceName(std::string_view name, size_t limit = 63);
// Labels joined by dots: the rule for most kinds.
Complaint CheckDnsName(std::string_view name);

Complaint CheckLabelKey(std::string_view key);
Complaint CheckLabelValue(std::string_view value);
// A key of a ConfigMap or Secret, which becomes a file name.
Complaint CheckDataKey(std::string_view key);
// A path that stays inside the volume it is relative to.
Complaint CheckInnerPath(std::string_view path);

// Whether one of the checks above found nothing wrong but the length.
bool IsTooLong(const Complaint& complaint);

// Five characters of the kind that `generateName` appends, drawn from `seed`.
std::string NameSuffix(std::string_view seed);

}  // namespace heliostat
