#pragma once

#include <optional>
#include <string_view>

#include "api/core/endpoint.h"
#include "net/http/url.h"
#include "plan/cluster/cluster.h"
#include "ray/jobs_client.h"
#include "store/object_store.h"

namespace heliostat {

// The dashboard agent that Ray names by this URL, if one of `pods` has its address.
inline std::optional<Endpoint> AgentEndpoint(const Objects& pods, std::string_view url) {
  const Result<Url> agent = Url::Parse(url);
  for (const Object& pod : pods) {
    if (agent && pod["status"]["podIP"].Text() == agent->host)
      return Endpoint{pod.key(), agent->host, agent->port};
  }
  return std::nullopt;
}

// Gives `client` the token in a cluster's Secret.
inline Async<> UseRayToken(ObjectStore& store, Key secret, JobsClient& client) {
  CO_TRY_ASSIGN(const Object found, co_await store.Get(Kind::kSecret, std::move(secret)));
  client.UseToken(TokenIn(found));
  co_return {};
}

}  // namespace heliostat
