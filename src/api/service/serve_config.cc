#include "api/service/serve_config.h"

#include <map>
#include <set>

#include "api/schema.h"
#include "base/yaml/reader.h"

namespace heliostat {
namespace {

constexpr std::array kProxyOptions = {"proxy_location", "http_options", "grpc_options"};

// tests/local/test_check.py compares these keys with Ray's own. Each entry is named for the key
// that holds the mapping, or the list of mappings.
const std::map<std::string, Strings, std::less<>>& KnownServeKeys() {
  static const std::map<std::string, Strings, std::less<>> kKeys = {
      {"",
       Words(
           "applications proxy_location http_options grpc_options logging_config target_capacity")},
      {"http_options", Words("host port root_path request_timeout_s keep_alive_timeout_s "
                             "ssl_keyfile ssl_certfile ssl_keyfile_password ssl_ca_certs")},
      {"grpc_options", Words("port grpc_servicer_functions request_timeout_s")},
      {"logging_config",
       Words("encoding log_level logs_dir enable_access_log additional_log_standard_attrs")},
      {"applications", Words("name route_prefix import_path runtime_env host port deployments "
                             "autoscaling_policy args logging_config external_scaler_enabled")},
      {"deployments",
       Words(
           "name num_replicas max_ongoing_requests max_queued_requests user_config "
           "autoscaling_config graceful_shutdown_wait_loop_s graceful_shutdown_timeout_s "
           "health_check_period_s health_check_timeout_s ray_actor_options placement_group_bundles "
           "placement_group_strategy placement_group_bundle_label_selector max_replicas_per_node "
           "logging_config request_router_config")},
      {"ray_actor_options", Words("runtime_env num_cpus num_gpus memory resources accelerator_type "
                                  "label_selector fallback_strategy")},
      {"autoscaling_config",
       Words("min_replicas initial_replicas max_replicas target_ongoing_requests "
             "metrics_interval_s look_back_period_s smoothing_factor upscale_smoothing_factor "
             "downscale_smoothing_factor upscaling_factor downscaling_factor downscale_delay_s "
             "downscale_to_zero_delay_s upscale_delay_s aggregation_function policy")}};
  return kKeys;
}

void ReportUnknownServeKeys(const Field& value, const Strings& known) {
  for (const Field& child : value.Children()) {
    if (value.json().is_array()) {
      ReportUnknownServeKeys(child, known);
    } else if (std::ranges::count(known, child.step()) == 0) {
      child.Report("Ray ignores this unknown key{}", Suggestion(child.step(), known));
    } else if (const auto inner = KnownServeKeys().find(child.step());
               inner != KnownServeKeys().end()) {
      ReportUnknownServeKeys(child, inner->second);
    }
  }
}

std::string NameOfApplication(JsonView application) {
  return application["name"].exists() ? application["name"].ScalarText() : "default";
}

// A null `route_prefix` means that the application has no route, and an absent one means "/".
std::string RouteOf(JsonView application) {
  const JsonObject* fields = application.json().if_object();
  return fields != nullptr && fields->contains("route_prefix") ? application["route_prefix"].Text()
                                                               : "/";
}

void CheckApplication(const Field& application) {
  const Field import_path = application["import_path"];
  const std::string path = import_path.Text();
  const size_t last = path.find_last_of(".:");
  if (!import_path.exists()) {
    import_path.Report("is required");
  } else if (last == std::string::npos || last == 0 || last + 1 == path.size() ||
             std::ranges::count(path, ':') > 1) {
    import_path.Report("must name a module and a variable in it, as in `module:app`");
  }
  const std::string route = RouteOf(application);
  if (!route.empty() && (!route.starts_with('/') || (route != "/" && route.ends_with('/')) ||
                         route.find_first_of("{}") != std::string::npos))
    application["route_prefix"].Report(
        "must start with a slash, not end with one, and have no wildcard");
  std::set<std::string> names;
  for (const Field& deployment : application["deployments"].Children()) {
    const Field name = deployment["name"];
    if (!name.exists()) {
      name.Report("is required");
    } else if (!names.insert(name.ScalarText()).second) {
      name.Report("\"{}\" is used twice", name.ScalarText());
    }
    if (deployment["num_replicas"].Int() && deployment["autoscaling_config"].exists())
      deployment["num_replicas"].Report(
          "conflicts with autoscaling_config; remove it, or set it to `auto`");
  }
}

void CheckApplications(const Field& config) {
  const Field applications = config["applications"];
  if (applications.Items().empty()) {
    applications.Report("must list at least one application");
    return;
  }
  std::set<std::string> names;
  std::map<std::string, std::string> routes;
  for (const Field& application : applications.Children()) {
    CheckApplication(application);
    const std::string name = NameOfApplication(application);
    if (!names.insert(name).second) application["name"].Report("\"{}\" is used twice", name);
    const auto [route, is_new] = routes.emplace(RouteOf(application), name);
    if (!is_new && !route->first.empty())
      application["route_prefix"].Report("the application \"{}\" has the route {} already",
                                         route->second, route->first);
  }
}

}  // namespace

Json ParseServeConfig(std::string_view yaml) {
  auto documents = ReadYaml(yaml);
  if (!documents || documents->size() > 1) return nullptr;
  if (documents->empty()) return JsonObject();
  return documents->front().value.is_object() ? std::move(documents->front().value) : Json();
}

JsonObject ProxyOptionsOf(JsonView config) {
  JsonObject options;
  for (const char* name : kProxyOptions) {
    if (config[name].exists()) options[name] = config[name].json();
  }
  return options;
}

void SetProxyOptions(Json& config, JsonView options) {
  for (const char* name : kProxyOptions) {
    MakeObject(config).erase(name);
    if (options[name].exists()) At(config, {name}) = options[name].json();
  }
}

int64_t ProxyPortOf(JsonView config) {
  return ParseInt(config["http_options"]["port"].ScalarText()).value_or(kDefaultServePort);
}

bool HasProxiesOnWorkers(JsonView config) {
  return config["proxy_location"].Text("EveryNode") == "EveryNode";
}

bool HasGrpcProxy(JsonView config) {
  return config["grpc_options"]["grpc_servicer_functions"][0].exists();
}

Strings ApplicationNamesOf(JsonView config) {
  Strings names;
  for (const JsonView application : config["applications"].Items())
    names.push_back(NameOfApplication(application));
  return names;
}

Strings ShipmentsOf(JsonView config) {
  Strings shipments;
  for (const JsonView application : config["applications"].Items()) {
    if (const JsonView name = application["runtime_env"][kShipmentKey]; name.exists())
      shipments.push_back(name.Text());
  }
  return shipments;
}

void CheckServeConfig(const Field& text) {
  const Json parsed = ParseServeConfig(text.Text());
  if (parsed == Json(JsonObject()))
    text.Report("is required, and must list the applications to serve");
  // CheckServiceRules reports text that cannot be parsed.
  if (JsonView(parsed).Fields().empty()) return;
  text.CheckAsYaml([](const Field& config) {
    Schema::OneOf("EveryNode HeadOnly Disabled").Check(config["proxy_location"]);
    if (const auto capacity = config["target_capacity"].Number();
        capacity && (*capacity < 0 || *capacity > 100))
      config["target_capacity"].Report("must be from 0 to 100");
    CheckApplications(config);
  });
}

void CheckServeConfigKeys(const Field& text) {
  text.CheckAsYaml(
      [](const Field& config) { ReportUnknownServeKeys(config, KnownServeKeys().at("")); });
}

}  // namespace heliostat
