#pragma once

#include <string>

#include "base/text.h"
#include "net/http/http.h"

namespace heliostat {

// Writes Prometheus' text format.
class MetricsWriter {
 public:
  // Starts a metric, which is a counter if its name ends in _total and a gauge otherwise.
  void Begin(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += Format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help,
                    name.ends_with("_total") ? "counter" : "gauge");
  }
  void Add(const StringMap& labels, double value) {
    Strings pairs;
    for (const auto& [key, text] : labels) pairs.push_back(Format("{}={:?}", key, text));
    text_ += Format("{}{} {}\n", name_, pairs.empty() ? "" : "{" + Join(pairs, ",") + "}", value);
  }
  HttpResponse Response() const {
    return {200, {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}}, text_};
  }

 private:
  std::string name_;
  std::string text_;
};

}  // namespace heliostat
