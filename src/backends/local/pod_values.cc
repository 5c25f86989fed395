#include "backends/local/pod_values.h"

#include <unistd.h>

#include <cmath>

#include "backends/local/addresses.h"
#include "base/encoding.h"
#include "base/quantity.h"

namespace heliostat {
namespace {

// As in Kubernetes, a limit that is not set defaults to the machine's capacity.
double MachineTotal(std::string_view resource) {
  if (resource == "cpu") return static_cast<double>(sysconf(_SC_NPROCESSORS_ONLN));
  if (resource != "memory") return 0;
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

std::string ResourceField(JsonView reference, JsonView container) {
  const std::string path = reference["resource"].Text();
  const Halves halves = Cut(path, ".");
  const JsonView resources = container["resources"];
  std::optional<Quantity> amount =
      Quantity::Parse(resources[halves.before][halves.after].ScalarText());
  if (!amount) amount = Quantity::Parse(resources["limits"][halves.after].ScalarText());
  const double unset = halves.before == "limits" ? MachineTotal(halves.after) : 0;
  const double value = amount ? amount->ToDouble() : unset;
  const double divisor =
      Quantity::Parse(reference["divisor"].ScalarText()).value_or(Quantity()).ToDouble();
  // Divide in thousandths, where both values are whole numbers, to avoid rounding errors.
  return Format("{:.0f}", std::ceil(std::round(value * 1000) /
                                    (divisor > 0 ? std::round(divisor * 1000) : 1000)));
}

}  // namespace

std::optional<int64_t> RayStartNumber(JsonView container, std::string_view flag) {
  const std::string command =
      container["env"].Find("name", "KUBERAY_GEN_RAY_START_CMD")["value"].Text();
  return ParseInt(Cut(Cut(command, Format(" --{}=", flag)).after, " ").before);
}

std::string ExpandVariables(std::string_view text, const StringMap& variables) {
  std::string expanded;
  while (true) {
    const Halves halves = Cut(text, "$");
    expanded += halves.before;
    if (!halves.found) return expanded;
    text = halves.after;
    const Halves reference = text.starts_with('(') ? Cut(text.substr(1), ")") : Halves();
    if (reference.found) {
      const auto variable = variables.find(reference.before);
      expanded +=
          variable == variables.end() ? Format("$({})", reference.before) : variable->second;
      text = reference.after;
    } else {
      expanded += '$';
      if (text.starts_with('$')) text.remove_prefix(1);
    }
  }
}

Result<StringMap> PodValues::Data(Kind kind, const std::string& name, bool optional) const {
  const Object object = find_(kind, name);
  if (!object && !optional) {
    return Fail(Code::kNotFound, "{} \"{}\" does not exist; add it to the manifest", NameOf(kind),
                name);
  }
  const bool is_secret = kind == Kind::kSecret;
  StringMap data = is_secret ? StringMap() : object["data"].TextFields();
  for (const auto& [key, encoded] : object[is_secret ? "data" : "binaryData"].TextFields()) {
    data[key] = DecodeBase64(encoded).value_or("");
  }
  return data;
}

Result<std::string> PodValues::PodField(const std::string& path) const {
  if (path == "status.podIP" || path == "status.podIPs") return address_;
  if (path == "status.hostIP" || path == "status.hostIPs")
    return std::string(HostAddressFor(address_));
  if (path == "spec.nodeName") return "local";
  if (path == "spec.serviceAccountName") return pod_["spec"]["serviceAccountName"].Text("default");
  for (const char* field : {"name", "namespace", "uid"}) {
    if (path == Format("metadata.{}", field)) return pod_.metadata()[field].Text();
  }
  for (const char* map : {"labels", "annotations"}) {
    const Halves subscript = Cut(path, "['");
    if (subscript.before != Format("metadata.{}", map)) continue;
    if (subscript.found) return pod_.metadata()[map][Cut(subscript.after, "']").before].Text();
    Strings lines;
    for (const auto& [key, value] : pod_.metadata()[map].TextFields()) {
      lines.push_back(Format("{}={:?}", key, value));
    }
    return Join(lines, "\n");
  }
  return Fail(Code::kInvalid, "a pod has no field \"{}\" to refer to", path);
}

Result<std::string> PodValues::Downward(JsonView source, JsonView container) const {
  const JsonView resource = source["resourceFieldRef"];
  if (!resource.exists()) return PodField(source["fieldRef"]["fieldPath"].Text());
  const JsonView named = pod_["spec"]["containers"].Find("name", resource["containerName"].Text());
  return ResourceField(resource, named.exists() ? named : container);
}

Result<std::optional<std::string>> PodValues::ValueFrom(JsonView source, JsonView container) const {
  const bool is_secret = source["secretKeyRef"].exists();
  const JsonView reference = source[is_secret ? "secretKeyRef" : "configMapKeyRef"];
  if (!reference.exists()) return Downward(source, container);
  const Kind kind = is_secret ? Kind::kSecret : Kind::kConfigMap;
  const bool optional = reference["optional"].IsTrue();
  TRY_ASSIGN(const StringMap data, Data(kind, reference["name"].Text(), optional));
  if (const auto found = data.find(reference["key"].Text()); found != data.end())
    return found->second;
  if (optional) return std::nullopt;
  return Fail(Code::kNotFound, "{} \"{}\" has no key \"{}\"", NameOf(kind),
              reference["name"].Text(), reference["key"].Text());
}

Result<StringMap> PodValues::Environment(JsonView container) const {
  StringMap variables;
  for (const JsonView source : container["envFrom"].Items()) {
    const bool is_secret = source["secretRef"].exists();
    const JsonView reference = source[is_secret ? "secretRef" : "configMapRef"];
    TRY_ASSIGN(const StringMap data,
               Data(is_secret ? Kind::kSecret : Kind::kConfigMap, reference["name"].Text(),
                    reference["optional"].IsTrue()));
    for (const auto& [key, value] : data) variables[source["prefix"].Text() + key] = value;
  }
  for (const JsonView variable : container["env"].Items()) {
    const std::string name = variable["name"].Text();
    if (!variable["valueFrom"].exists()) {
      variables[name] = ExpandVariables(variable["value"].Text(), variables);
      continue;
    }
    TRY_ASSIGN(const auto value,
               Within("variable " + name, ValueFrom(variable["valueFrom"], container)));
    if (value) variables[name] = *value;
  }
  return variables;
}

}  // namespace heliostat
