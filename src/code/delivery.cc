#include "code/delivery.h"

#include "base/encoding.h"
#include "base/json/text.h"

namespace heliostat {
namespace {

std::string ZipName(const std::string& hash) {
  return Format("_ray_pkg_{}.zip", hash.substr(0, 32));
}

// Ray identifies a wheel by its file name alone, so the hash goes into the name as the build tag.
std::string WheelName(const std::string& file, const std::string& hash) {
  Strings parts = Split(file, '-');
  if (parts.size() == 6) parts.erase(parts.begin() + 2);
  if (parts.size() == 5) parts.insert(parts.begin() + 2, "0" + hash.substr(0, 16));
  return Join(parts, "-");
}

}  // namespace

Async<Strings> RayBlobStore::Missing(Strings names) {
  Strings missing;
  for (std::string& name : names) {
    CO_TRY_ASSIGN(const bool is_there, co_await ray_.HasPackage(ZipName(name)));
    if (!is_there) missing.push_back(std::move(name));
  }
  co_return missing;
}

Async<> RayBlobStore::Put(std::string name, std::string bytes) {
  return ray_.PutPackage(ZipName(name), std::move(bytes));
}

Async<> Deliver(const Shipment& shipment, JobsClient& ray, const StoreAccess& access,
                const std::string& salt, Json& request) {
  Json& env = At(request, {"runtime_env"});
  for (const auto& [field, value] : JsonView(shipment.inlined).Fields())
    At(env, {field}) = value.json();
  Strings modules = JsonView(env)["py_modules"].TextItems();
  std::erase_if(modules, [](const std::string& module) { return !module.contains("://"); });

  for (const Package& package : shipment.packages) {
    // Without Heliostat's store, jobs share a plain zip, as they share those that Ray uploads.
    const bool is_shared = access.code.is_null() && !package.is_stub;
    const std::string hash = is_shared ? package.blob : Hex(Sha256(package.blob + salt));
    const std::string name =
        package.wheel.empty() ? ZipName(hash) : WheelName(package.wheel, package.blob);
    CO_TRY_ASSIGN(const bool is_there, co_await ray.HasPackage(name));
    if (!is_there) CO_TRY(co_await ray.PutPackage(name, package.bytes));
    if (package.is_working_dir) {
      At(env, {"working_dir"}) = "gcs://" + name;
    } else {
      modules.push_back("gcs://" + name);
    }
  }
  // The value is base64-encoded, because Ray would expand a `$` in it.
  const auto set_variable = [&](std::string_view name, const Json& value) {
    At(env, {"env_vars", name}) = Base64(WriteJson(value));
  };
  if (access.code.is_null()) {
    for (const std::string& pack : shipment.packs) modules.push_back("gcs://" + ZipName(pack));
  } else if (!shipment.packs.empty()) {
    set_variable("HELIOSTAT_CODE_SOURCE", access.code);
  }
  if (!access.outputs.is_null()) set_variable("HELIOSTAT_OUTPUTS", access.outputs);
  if (!modules.empty()) At(env, {"py_modules"}) = ToJson(modules);
  co_return {};
}

}  // namespace heliostat
