#pragma once

#include <string>

#include "base/json/json.h"
#include "base/usage.h"
#include "net/http/http.h"
#include "net/http/url.h"
#include "net/tls/tls.h"

namespace heliostat {

// What the flags and variables of `ray job submit`, or of KubeRay's light submitter, ask for.
struct SubmitOptions {
  // As KubeRay's submitter, the words of the command are joined unquoted.
  static Result<SubmitOptions> Parse(const Strings& words, const StringMap& environment,
                                     bool as_kuberay);
  static Usage Describe(std::string_view program);

  Url address;
  TlsOptions tls;
  Headers headers;
  std::string job_id;
  Json request;  // For Ray. Null with --log-only.
  Duration connect_timeout{};
  bool wait = true;
  bool as_kuberay = false;
};

}  // namespace heliostat
