#pragma once

#include "client/local_launch.h"
#include "client/target.h"
#include "http_api/kuberay/upstream.h"

namespace heliostat {

// A command's target, for the API server to act on.
class TargetUpstream : public Upstream {
 public:
  TargetUpstream(TargetPtr target, LaunchOptions launch)
      : target_(std::move(target)), launch_(std::move(launch)) {}

  bool is_local() const override { return target_->is_local(); }
  ApiConnection& connection() override { return target_->connection(); }
  RestStore& store() override { return target_->store(); }
  Async<Object> Create(Kind kind, Json object) override;
  Async<Head> FindHead(Object cluster) override;
  Async<std::optional<Diagnosis>> Diagnose(Object cluster) override;

 private:
  TargetPtr target_;
  LaunchOptions launch_;
};

}  // namespace heliostat
