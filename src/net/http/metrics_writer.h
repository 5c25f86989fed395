#pragma once

#include <string>

#include "base/histogram.h"
#include "base/text.h"
#include "net/http/http.h"

namespace heliostat {

// Writes Prometheus' text format.
class MetricsWriter {
 public:
  // Starts a metric, which is a counter if its name ends in _total and a gauge otherwise.
  void Begin(std::string_view name, std::string_view help) {
    Begin(name, help, name.ends_with("_total") ? "counter" : "gauge");
  }
  void Begin(std::string_view name, std::string_view help, std::string_view type) {
    name_ = name;
    text_ += Format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }
  void Add(const StringMap& labels, double value, std::string_view suffix = "") {
    Strings pairs;
    for (const auto& [key, text] : labels) pairs.push_back(Format("{}={:?}", key, text));
    text_ += Format("{}{}{} {}\n", name_, suffix, pairs.empty() ? "" : "{" + Join(pairs, ",") + "}",
                    value);
  }
  void Add(const StringMap& labels, const Histogram& histogram) {
    StringMap bucket = labels;
    double count = 0;
    for (size_t i = 0; i < histogram.counts.size(); ++i) {
      bucket["le"] =
          i < Histogram::kBounds.size() ? Format("{}", Histogram::kBounds.at(i)) : "+Inf";
      count += static_cast<double>(histogram.counts.at(i));
      Add(bucket, count, "_bucket");
    }
    Add(labels, histogram.sum, "_sum");
    Add(labels, count, "_count");
  }
  const std::string& text() const { return text_; }
  HttpResponse Response() const {
    return {200, {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}}, text_};
  }

 private:
  std::string name_;
  std::string text_;
};

}  // namespace heliostat
