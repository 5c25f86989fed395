#include "client/job_code.h"

#include <algorithm>

#include "api/cron/spec.h"
#include "api/job/spec.h"
#include "api/labels.h"
#include "base/encoding.h"
#include "base/json/text.h"
#include "base/yaml/writer.h"
#include "client/archive_link.h"
#include "code/shipper.h"
#include "plan/job/submission.h"

namespace heliostat {
namespace {

class ArchiveBlobStore : public BlobStore {
 public:
  ArchiveBlobStore(Target& target, std::string ns)
      : link_(target, {Words("code")}, "shipping code takes the right to create rayjobs"),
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
        "not shipping {}, since the job is not submitted by Heliostat but from where that path is",
        Join(paths, ", "));
    co_return {};
  }

  Json inlined = env;
  CO_TRY(InlinePackageFiles(inlined));
  ArchiveBlobStore blobs(target, original.ns());
  CO_TRY_ASSIGN(Shipment shipment, co_await Ship(inlined, blobs, /*collects_outputs=*/true,
                                                 target.listener().on_notice));
  for (const auto& [field, value] : JsonView(inlined).Fields()) {
    if (value.json() != JsonView(env)[field].json()) At(shipment.inlined, {field}) = value.json();
  }
  At(job.object, {"metadata", "annotations", annotation::kCodeDigest}) = shipment.digest;
  CO_TRY_ASSIGN(const std::string name, co_await blobs.Complete(std::move(shipment)));
  At(job.object, {"metadata", "annotations", annotation::kCode}) = name;
  co_return {};
}

Result<> SetWorkingDir(Json& job, const std::string& folder) {
  TRY_ASSIGN(JsonObject env, ParseRuntimeEnv(JsonView(job)["spec"]["runtimeEnvYAML"].Text()));
  env["working_dir"] = folder.contains("://")
                           ? folder
                           : std::filesystem::absolute(folder).lexically_normal().native();
  At(job, {"spec", "runtimeEnvYAML"}) = WriteYaml(env);
  return {};
}

}  // namespace heliostat
