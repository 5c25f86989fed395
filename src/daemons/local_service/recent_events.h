#pragma once

#include <deque>

#include "api/core/event.h"
#include "net/http/http.h"

namespace heliostat {

// The local service's latest events, kept in memory and listed as Kubernetes would list them.
class RecentEvents {
 public:
  static constexpr std::string_view kRoutes = "/apis/events.k8s.io/";

  void Record(const Event& event);
  HttpResponse Answer(const HttpRequest& request) const;

 private:
  Result<Json> List(const HttpRequest& request) const;

  std::deque<std::string> events_;  // Holds JSON text, which takes far less memory than objects.
};

}  // namespace heliostat
