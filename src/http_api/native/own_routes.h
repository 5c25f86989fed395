#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "history/archive_thread.h"
#include "net/http/server.h"
#include "store/rest.h"

namespace heliostat {

inline constexpr std::string_view kPodTokenHeader = "X-Heliostat-Token";

// What a caller may do in one namespace.
struct Rights {
  bool jobs = false;
  bool logs = false;
  bool code = false;
};

// Finds a RayJob or a RayService, and returns no object if there is none.
using JobFinder = std::function<Result<Object>(Kind, const Key&)>;

// Answers a request for history, code or outputs, under kOwnRoutes.
Task<> ServeOwnRoutes(EventLoop& loop, ArchiveThread& archive, const JobFinder& find_job,
                      Exchange& exchange, std::function<Async<Rights>(std::string ns)> rights_in);

// Returns the `path` and `headers` with which an attempt's nodes poll. The caller adds its address.
Result<Json> DescribeNodePoll(const CodeStore& code, const AttemptId& attempt);
// Whether `request` is such a poll, with the right token.
bool IsNodePoll(const std::string& token_key, const HttpRequest& request);

}  // namespace heliostat
