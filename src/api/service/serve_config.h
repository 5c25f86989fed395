// A RayService's `serveConfigV2`, which is a request to Ray's Serve API written as YAML.

#pragma once

#include "api/field.h"
#include "base/json/json.h"

namespace heliostat {

inline constexpr int64_t kDefaultServePort = 8000;
// Each of a service's clusters keeps its config in an annotation, and those may total 256 KiB.
inline constexpr size_t kMaxServeConfigBytes = size_t{200} << 10U;
// In an application's runtime env, this key names the shipped code that replaces its local paths.
inline constexpr std::string_view kShipmentKey = "_heliostat_code";

// Returns the request for Ray's Serve API, or null unless `yaml` holds one mapping.
Json ParseServeConfig(std::string_view yaml);

// Returns the fields that Ray reads only when Serve starts: `proxy_location`, `http_options` and
// `grpc_options`.
JsonObject ProxyOptionsOf(JsonView config);
// Replaces those fields of `config` with the ones in `options`.
void SetProxyOptions(Json& config, JsonView options);
// These three take a config, or only its proxy options.
int64_t ProxyPortOf(JsonView config);
bool HasProxiesOnWorkers(JsonView config);
bool HasGrpcProxy(JsonView config);

Strings ApplicationNamesOf(JsonView config);
Strings ShipmentsOf(JsonView config);

// Reports what Ray would refuse in the text of `serveConfigV2`.
void CheckServeConfig(const Field& text);
// Reports the keys that Ray does not know, and so ignores.
void CheckServeConfigKeys(const Field& text);

}  // namespace heliostat
