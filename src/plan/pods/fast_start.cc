#include "plan/pods/fast_start.h"

#include <array>

#include "api/labels.h"
#include "base/deflate.h"
#include "base/encoding.h"
#include "base/format.h"
#include "plan/pods/container.h"

namespace heliostat {
namespace {

constexpr std::array<SourceFile, 5> kFastStartFiles = {{
    {
        kFastStartMain,
#include "embedded/heliostat_fast_start.py.inc"
    },
    {
        "heliostat_fork.py",
#include "embedded/heliostat_fork.py.inc"
    },
    {
        "heliostat_helpers.py",
#include "embedded/heliostat_helpers.py.inc"
    },
    {
        "heliostat_relay.py",
#include "embedded/heliostat_relay.py.inc"
    },
    {
        "heliostat_setup_worker.py",
#include "embedded/heliostat_setup_worker.py.inc"
    },
}};
constexpr std::string_view kRayWrapper =
#include "embedded/ray.sh.inc"
    ;

constexpr std::string_view kFastStartVolume = "heliostat-fast-start";
constexpr std::string_view kFastStartFolder = "/heliostat-fast-start";

// Returns a Python file that does the same as `file`. It is half as long, and it is one line, which
// `kubectl describe` cuts short.
std::string SelfExtracting(const SourceFile& file) {
  return Format(
      "import binascii,zlib;exec(compile(zlib.decompress(binascii.a2b_base64('{}'),-15),'<{}>',"
      "'exec'))",
      Base64(Deflate(file.text)), file.name);
}

// Maps the name of each file in the volume to its text.
const StringMap& FastStartVolumeFiles() {
  static const StringMap kFiles = [] {
    StringMap files = {{"ray", std::string(kRayWrapper)}};
    for (const SourceFile& file : kFastStartFiles) files.emplace(file.name, SelfExtracting(file));
    return files;
  }();
  return kFiles;
}

}  // namespace

std::span<const SourceFile> FastStartFiles() { return kFastStartFiles; }

void AddFastStart(const Cluster& cluster, std::string_view ray_start, Json& pod, Json& container) {
  // The pod's own annotation may come from its template, or from the operator's defaults.
  const std::string of_pod =
      JsonView(pod)["metadata"]["annotations"][annotation::kFastStart].Text();
  const bool is_off =
      cluster.object.metadata()["annotations"][annotation::kFastStart].Text(of_pod) == "false";
  // Without images, the backend provides the `ray` command.
  if (!cluster.settings.can.images) {
    if (is_off) AddVariable(container, Variable(kFastStartVariable, "false"));
    return;
  }
  if (is_off ||
      !PutBeforeRayStart(container, ray_start, Format("PATH={}:$PATH ", kFastStartFolder)))
    return;
  Json volume = JsonObject{{"name", kFastStartVolume}};
  At(volume, {"downwardAPI", "defaultMode"}) = 0555;
  for (const auto& [name, text] : FastStartVolumeFiles())
    AddFileFromAnnotation(pod, volume, name, Format("{}{}", annotation::kFastStartFile, name),
                          text);
  Append(At(pod, {"spec"}), "volumes", std::move(volume));
  MountReadOnly(container, kFastStartVolume, kFastStartFolder);
}

}  // namespace heliostat
