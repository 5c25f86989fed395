#include "client/code_shipping.h"

#include <algorithm>

#include "api/cron/spec.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "api/service/serve_config.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/yaml/writer.h"
#include "client/archive_link.h"
#include "client/git_state.h"
#include "code/shipper.h"
#include "plan/job/submission.h"

namespace heliostat {
namespace {

class ArchiveBlobStore : public BlobStore {
 public:
  ArchiveBlobStore(Target& target, std::string ns)
      : link_(target, {Words("code")}, "shipping code needs permission to create rayjobs"),
        ns_(std::move(ns)) {}

  Async<Strings> Missing(Strings names) override {
    constexpr size_t kAtOnce = 50;
    Strings missing;
    for (size_t first = 0; first < names.size(); first += kAtOnce) {
      const auto some = std::span(names).subspan(first, std::min(kAtOnce, names.size() - first));
      CO_TRY_ASSIGN(const std::string body,
                    co_await link_.Call(ns_, "/code?blobs=" + Join(some, ",")));
      CO_TRY_ASSIGN(const Json answer, ParseJson(body));
      std::ranges::move(JsonView(answer)["missing"].TextItems(), std::back_inserter(missing));
    }
    co_return missing;
  }

  Async<> Put(std::string name, std::string bytes) override {
    CO_TRY(co_await link_.Call(ns_, "/code/" + name, std::move(bytes)));
    co_return {};
  }

  // Uploads the shipment's packages and then the shipment itself, and returns its name.
  Async<std::string> Complete(Shipment shipment) {
    for (Package& package : shipment.packages) {
      CO_TRY_ASSIGN(const Strings missing, co_await Missing({package.blob}));
      if (!missing.empty()) CO_TRY(co_await Put(package.blob, std::move(package.bytes)));
    }
    const std::string text = shipment.Serialize();
    std::string name = Hex(Sha256(text));
    CO_TRY(co_await link_.Call(ns_, Format("/code/{}?shipment=true", name), text));
    co_return name;
  }

 private:
  ArchiveLink link_;
  std::string ns_;
};

void HintAtUnusedPackageFiles(const Object& job, JsonView env, const Path& folder,
                              const Listener& listener) {
  const std::string command = job["spec"]["entrypoint"].Text();
  const bool installs =
      std::ranges::any_of(Words("pip uv conda py_executable"),
                          [&](const std::string& field) { return env[field].exists(); });
  if (installs || folder.empty() || command.contains("uv ") || command.contains("requirements.txt"))
    return;
  if (Exists(folder / "uv.lock")) {
    listener.Notice(
        "uv.lock is shipped, but nothing installs its packages; to have them, start the command "
        "with `uv run`");
  } else if (Exists(folder / "requirements.txt")) {
    listener.Notice(
        "requirements.txt is shipped, but nothing installs its packages; to have them, pass `--pip "
        "{}` to `run`",
        ShellQuote(std::filesystem::proximate(folder / "requirements.txt").native()));
  }
}

struct StoredCode {
  std::string shipment;
  std::string digest;
};

// Sends the local paths in a runtime env to the target's store.
Async<StoredCode> StoreCode(Target& target, std::string ns, Json env, bool collects_outputs) {
  Json inlined = env;
  CO_TRY(InlinePackageFiles(inlined));
  ArchiveBlobStore blobs(target, std::move(ns));
  CO_TRY_ASSIGN(Shipment shipment,
                co_await Ship(inlined, blobs, collects_outputs, target.listener().on_notice));
  for (const auto& [field, value] : JsonView(inlined).Fields()) {
    if (value.json() != JsonView(env)[field].json()) At(shipment.inlined, {field}) = value.json();
  }
  StoredCode stored{.digest = shipment.digest};
  CO_TRY_ASSIGN(stored.shipment, co_await blobs.Complete(std::move(shipment)));
  co_return stored;
}

}  // namespace

Async<> ShipJobCode(Target& target, Manifest& job) {
  const Object original(job.kind == Kind::kRayCronJob ? JobFromTemplate(Object(job.object))
                                                      : job.object);
  const Json env =
      ParseRuntimeEnv(original["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject());
  const Strings paths = LocalPathsIn(env);
  if (paths.empty()) co_return {};

  Json shipped = original.json();
  At(shipped, {"metadata", "annotations", annotation::kCode}) = "to come";
  const auto is_elsewhere = [](const std::string& path) { return !Exists(path); };
  const bool is_in_pod = WhoSubmits(original, target.settings()) == Submitter::kPod &&
                         std::ranges::all_of(paths, is_elsewhere) &&
                         original["spec"]["submitterPodTemplate"].exists();
  if (is_in_pod || WhoSubmits(Object(shipped), target.settings()) != Submitter::kEngine) {
    target.listener().Notice(
        "not shipping {}, since Heliostat does not submit this job; the path must exist where its "
        "submitter runs",
        Join(paths, ", "));
    co_return {};
  }

  CO_TRY_ASSIGN(const StoredCode code,
                co_await StoreCode(target, original.ns(), env, /*collects_outputs=*/true));
  At(job.object, {"metadata", "annotations", annotation::kCodeDigest}) = code.digest;
  At(job.object, {"metadata", "annotations", annotation::kCode}) = code.shipment;
  const Path folder = JsonView(env)["working_dir"].Text();
  RecordGitState(job.object, folder);
  HintAtUnusedPackageFiles(original, env, folder, target.listener());
  co_return {};
}

Async<> ShipServiceCode(Target& target, Manifest& service) {
  Json config = ParseServeConfig(JsonView(service.object)["spec"]["serveConfigV2"].Text());
  // Applications often share one folder.
  std::map<std::string, std::string> shipments;
  for (Json& application : MakeArray(At(config, {"applications"}))) {
    Json env = JsonView(application)["runtime_env"].json();
    const Strings paths = LocalPathsIn(env);
    // A manifest that came from `get -o yaml` names its code already, and may have come from
    // elsewhere.
    const bool is_elsewhere =
        JsonView(env)[kShipmentKey].exists() &&
        !std::ranges::all_of(paths, [](const std::string& path) { return Exists(path); });
    if (paths.empty() || is_elsewhere) continue;
    MakeObject(env).erase(kShipmentKey);
    std::string& shipment = shipments[WriteJson(env)];
    if (shipment.empty()) {
      CO_TRY_ASSIGN(StoredCode code, co_await StoreCode(target, KeyOf(service.object).ns, env,
                                                        /*collects_outputs=*/false));
      shipment = std::move(code.shipment);
    }
    At(application, {"runtime_env", kShipmentKey}) = shipment;
  }
  if (!shipments.empty()) At(service.object, {"spec", "serveConfigV2"}) = WriteYaml(config);
  co_return {};
}

Result<> SetWorkingDir(Manifest& manifest, const std::string& folder) {
  const std::string location = folder.contains("://")
                                   ? folder
                                   : std::filesystem::absolute(folder).lexically_normal().native();
  Json& object = manifest.object;
  if (manifest.kind == Kind::kRayService) {
    Json config = ParseServeConfig(JsonView(object)["spec"]["serveConfigV2"].Text());
    for (Json& application : MakeArray(At(config, {"applications"}))) {
      At(application, {"runtime_env", "working_dir"}) = location;
      MakeObject(At(application, {"runtime_env"})).erase(kShipmentKey);
    }
    At(object, {"spec", "serveConfigV2"}) = WriteYaml(config);
  } else if (HasJobSpec(manifest.kind)) {
    Json& spec = manifest.kind == Kind::kRayCronJob ? At(object, {"spec", "jobTemplate"})
                                                    : At(object, {"spec"});
    TRY_ASSIGN(JsonObject env, ParseRuntimeEnv(JsonView(spec)["runtimeEnvYAML"].Text()));
    env["working_dir"] = location;
    At(spec, {"runtimeEnvYAML"}) = WriteYaml(env);
  }
  return {};
}

}  // namespace heliostat
