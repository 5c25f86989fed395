#include "api/job/spec.h"
#include "api/labels.h"
#include "base/yaml/writer.h"
#include "client/check.h"
#include "client/code_shipping.h"
#include "client/jobs.h"
#include "client/manifest_files.h"
#include "client/quick_job.h"
#include "code/shipper.h"
#include "http_api/web/call.h"
#include "store/rest.h"

namespace heliostat::page_routes {
namespace {

// The form sends each field as text, which is empty if the field was left blank.
Result<std::optional<int64_t>> CountIn(JsonView form, std::string_view field) {
  const std::string text(Trim(form[field].Text()));
  const std::optional<int64_t> count = ParseInt(text);
  if (text.empty() || count >= 0) return count;
  return Fail(Code::kInvalid, "{} must be a whole number, not \"{}\"", field, text);
}

// The paths are the caller's, and the same paths on this machine are not the caller's to read.
void ReportUnshippedPaths(JsonView job, const Listener& listener) {
  const Strings paths = LocalPathsIn(
      Json(ParseRuntimeEnv(job["spec"]["runtimeEnvYAML"].Text()).value_or(JsonObject())));
  if (paths.empty() || job["metadata"]["annotations"][annotation::kCode].exists()) return;
  listener.Notice(
      "not shipping {}, since this server cannot read your folders. The path must be in the "
      "submitter's image; `heliostat run` ships a folder of yours",
      Join(paths, ", "));
}

// These routes work on the caller's text before they need any right, so they must not serve a token
// that Kubernetes does not know.
Async<> Authenticate(const PageCall& call) {
  if (call.page.options.auth != "kubernetes") co_return {};
  const Result<Json> version = co_await call.target.CallApi("/version");
  if (!version && (IsUnknownToken(version.error()) || !FailedWith(version, Code::kDenied)))
    CO_TRY(version);
  co_return {};
}

// Names the objects that starting these manifests would replace.
Async<Strings> FindReplaced(Target& target, const ManifestSet& set) {
  Strings names;
  for (const auto& [kind, object, origin] : set.manifests) {
    const Key key = KeyOf(object);
    if (kind == Kind::kRayJob) CO_TRY(co_await FindJobToReplace(target, key));
    if (!key.name.empty() && co_await target.store().Get(kind, key))
      names.push_back(Format("{} {}", NameOf(kind), key.name));
  }
  co_return names;
}

Async<ManifestCheck> CheckPasted(const PageCall& call) {
  constexpr size_t kMostPastedBytes = size_t{256} << 10U;
  const std::string text = call.body["yaml"].Text();
  if (text.size() > kMostPastedBytes)
    co_return Fail(Code::kInvalid, "the page takes at most 256 KiB of YAML; use `heliostat run`");
  CO_TRY(co_await Authenticate(call));
  ManifestSet set{.most_objects = 20};
  set.Read("job.yaml", text);
  AssignNamespace(set, "", call.target.ns());
  const bool has_one_job = set.CountOf(Kind::kRayJob) == 1;
  if (has_one_job) {
    Json& job = set.First(Kind::kRayJob).object;
    AddCleanUp(job, call.target.listener());
    if (!call.page.options.is_personal) ReportUnshippedPaths(job, call.target.listener());
  }
  const bool has_others = set.CountOf(Kind::kRayService) + set.CountOf(Kind::kRayCronJob) > 0;

  Capabilities can = call.target.settings().can;
  can.shipping = call.page.options.is_personal;
  ManifestCheck check = ManifestCheck::Of(std::move(set), can);
  if (check.set.errors.empty() && (!has_one_job || has_others)) {
    check.AddError("NotOneJob",
                   "the text must hold one RayJob, and no service or schedule; `heliostat apply "
                   "-f` takes any objects");
  }
  if (check.set.errors.empty() && !call.target.is_local())
    co_await check.CompareWithNodes(call.target);
  co_return check;
}

}  // namespace

Async<Json> ConvertForm(PageCall& call) {
  CO_TRY(co_await Authenticate(call));
  const JsonView form = call.body;
  const auto text_of = [&](const char* field) { return std::string(Trim(form[field].Text())); };
  QuickCluster sizes{
      .cpus = text_of("cpus"), .memory = text_of("memory"), .image = text_of("image")};
  CO_TRY_ASSIGN(sizes.workers, CountIn(form, "workers"));
  CO_TRY_ASSIGN(sizes.gpus, CountIn(form, "gpus"));
  CO_TRY(sizes.Check());

  Manifest job{.object = sizes.ToManifest(Kind::kRayJob, /*with_token=*/!call.target.is_local())};
  At(job.object, {"spec", "entrypoint"}) = text_of("command");
  if (const std::string name = text_of("name"); !name.empty()) {
    At(job.object, {"metadata", "name"}) = name;
    MakeObject(At(job.object, {"metadata"})).erase("generateName");
  }
  if (const Strings packages = Words(text_of("packages")); !packages.empty())
    At(job.object, {"spec", "runtimeEnvYAML"}) = WriteYaml(JsonObject{{"pip", ToJson(packages)}});
  if (std::string folder = text_of("folder"); !folder.empty()) {
    const bool is_personal = call.page.options.is_personal;
    if (!is_personal && !folder.contains("://"))
      co_return Fail(Code::kInvalid, "this server cannot read your folders; give an archive's URL");
    if (folder.starts_with("~/")) folder.replace(0, 1, GetEnv("HOME"));
    CO_TRY(SetWorkingDir(job, folder));
  }
  co_return JsonObject{{"yaml", WriteYaml(job.object)}};
}

Async<Json> CheckNewJob(PageCall& call) {
  CO_TRY_ASSIGN(const ManifestCheck check, co_await CheckPasted(call));
  co_return JsonObject{{"findings", check.ToJson()}};
}

Async<Json> StartNewJob(PageCall& call) {
  CO_TRY_ASSIGN(ManifestCheck check, co_await CheckPasted(call));
  if (!check.set.errors.empty()) co_return JsonObject{{"findings", check.ToJson()}};
  CO_TRY_ASSIGN(const Strings replaced, co_await FindReplaced(call.target, check.set));
  if (!replaced.empty() && !call.body["mayReplace"].IsTrue())
    co_return JsonObject{{"replaces", ToJson(replaced)}};
  Deployer deployer(call.target, call.page.options.launch);
  if (!call.page.options.is_personal) deployer.KeepCode();
  co_return co_await call.StartJob(deployer, std::move(check.set));
}

}  // namespace heliostat::page_routes
