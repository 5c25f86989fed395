#pragma once

#include <string>

#include "base/json/json.h"
#include "base/usage.h"
#include "net/http/http.h"
#include "net/http/url.h"
#include "net/tls/tls.h"

namespace heliostat {

// The flags and environment variables of `ray job submit`, or of KubeRay's light submitter.
struct SubmitOptions {
  // With `as_kuberay`, the command's words are joined without quoting, as KubeRay's submitter does.
  static Result<SubmitOptions> Parse(const Strings& words, const StringMap& environment,
                                     bool as_kuberay);
  static Usage Describe(std::string_view program);

  Url address;
  TlsOptions tls;
  Headers headers;
  std::string job_id;
  Json request;  // The body of the request to Ray's Jobs API. Null with --log-only.
  Duration connect_timeout{};
  bool wait = true;
  bool as_kuberay = false;
};

}  // namespace heliostat
