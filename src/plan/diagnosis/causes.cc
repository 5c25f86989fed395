// The messages for causes that more than one rule can detect.
#include <algorithm>

#include "plan/diagnosis/rules.h"

namespace heliostat {
namespace {

// Extracts the package installer's error line from the tracebacks around it.
std::string InstallerError(std::string_view message) {
  Strings errors;
  std::string last;
  for (const std::string& raw : Split(message, '\n')) {
    const std::string_view line = Trim(raw);
    if (line.starts_with("ERROR: ") || line.starts_with("error: ") || line.starts_with("× "))
      errors.emplace_back(line);
    if (!line.empty()) last = line;
  }
  return errors.empty() ? last : errors.back();
}

// Returns the rest of the line after `label`.
std::string ValueAfter(std::string_view text, std::string_view label) {
  return std::string(Trim(Cut(Cut(text, label).after, "\n").before));
}

}  // namespace

Trouble WrongArchitecture(Evidence& evidence, const std::string& pod, const std::string& symptom,
                          std::string quote) {
  const Strings kinds = evidence.Nodes()["architectures"].TextItems();
  std::string remedy = "Use an image built for the node's processor";
  if (!evidence.context.settings.can.images) {
    remedy =
        "Use programs, and a Python, built for this machine; `heliostat doctor` checks Python and "
        "Ray";
  } else if (kinds.size() == 1) {
    remedy = Format("The nodes are {0}: use an image built for linux/{0}", kinds.front());
  } else if (kinds.size() > 1) {
    remedy = Format(
        "The nodes are {}: build the image for each, or add a nodeSelector on kubernetes.io/arch",
        Join(kinds, " and "));
  }
  if (quote.contains(".sh")) remedy += ". A script with no #! line fails in the same way";
  // With nodes of several architectures, the next pod may land on a matching node.
  return {{cause::kWrongArchitecture, pod, Format("Pod {} {}", pod, symptom), std::move(remedy),
           std::move(quote)},
          kinds.size() <= 1};
}

Trouble ClientServerFailed(Evidence& evidence, const std::string& pod, std::string quote) {
  std::string remedy =
      "Read ray_client_server*.err in /tmp/ray/session_latest/logs on the head, and check that the "
      "server's port is free and that the client has the cluster's Ray and Python";
  if (std::ranges::count(evidence.Nodes()["architectures"].TextItems(), "arm64") > 0)
    remedy += ". On arm64 nodes, also check that the image is not an emulated x86-64 one";
  return {{cause::kClientServer, pod,
           Format("The Ray Client server {} failed to start",
                  pod.empty() ? "on the head" : "in pod " + pod),
           std::move(remedy), std::move(quote)}};
}

Trouble RuntimeEnvFailed(std::string_view details) {
  // After it has given up on an index, pip says only that it found no such package.
  for (const char* marker :
       {"Retrying (Retry(", "error sending request for url", "CondaHTTPError"}) {
    if (!details.contains(marker)) continue;
    return {{cause::kRuntimeEnv, "",
             "The runtime env could not be set up, and the installer failed to reach a package "
             "index: " +
                 InstallerError(details),
             "Let the pods reach the index, set a reachable one in PIP_INDEX_URL, or put the "
             "packages in the image",
             LineWith(details, marker, INT32_MAX)}};
  }
  return {{cause::kRuntimeEnv, "",
           "The runtime env could not be set up: " + InstallerError(details),
           "Correct the runtime env, or check that the pods can reach the packages and URLs in it",
           std::string(LastLines(details, 10))}};
}

RuleResult MissingObject(const std::string& pod, const std::string& message) {
  const std::string lower = Lower(message);
  const std::string who = pod.empty() ? "A pod" : "Pod " + pod;
  for (const Kind kind : {Kind::kConfigMap, Kind::kSecret, Kind::kServiceAccount}) {
    const Halves name = Cut(Cut(lower, Lower(NameOf(kind)) + " \"").after, "\"");
    if (!name.after.starts_with(" not found") && !name.after.starts_with(" does not exist"))
      continue;
    return Trouble{
        {cause::kMissingObject, pod,
         Format("{} needs the {} \"{}\", which does not exist", who, NameOf(kind), name.before),
         "Create it in the pod's namespace, and the pod will start", message}};
  }
  for (const char* marker : {"couldn't find key", "references non-existent", "\" has no key \""}) {
    if (!lower.contains(marker)) continue;
    return Trouble{{cause::kMissingObject, pod,
                    Format("{} needs a key that its ConfigMap or Secret lacks", who),
                    "Add the key, and the pod will start", message}};
  }
  return std::nullopt;
}

RuleResult VersionMismatch(const std::string& pod, const std::string& where, std::string_view log) {
  constexpr std::string_view kMarker = "RuntimeError: Version mismatch: The cluster was started";
  if (LineWith(log, kMarker, 10).empty() || !log.contains(kMarker)) return std::nullopt;
  const std::string_view quote = Trim(Cut(log.substr(log.rfind(kMarker)), "\n\n").before);
  const Halves sides = Cut(quote, "This process");
  const auto versions = [](std::string_view side) {
    return Format("Ray {} on Python {}", ValueAfter(side, "Ray: "), ValueAfter(side, "Python: "));
  };
  return Trouble{{cause::kVersionMismatch, pod,
                  Format("{} has {}, but the head has {}", where, versions(sides.after),
                         versions(sides.before)),
                  "Give every group the same Ray and Python, and do not install others over them",
                  std::string(quote)},
                 true};
}

}  // namespace heliostat
