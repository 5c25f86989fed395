#pragma once

#include "api/core/endpoint.h"
#include "api/diagnosis.h"
#include "backends/kube/api_connection.h"
#include "backends/kube/rest_store.h"

namespace heliostat {

// The backend, with one caller's rights.
class Upstream {
 public:
  struct Head {
    Endpoint dashboard;
    std::string token;  // Empty if Ray asks for none.
  };

  Upstream() = default;
  Upstream(const Upstream&) = delete;
  Upstream& operator=(const Upstream&) = delete;
  virtual ~Upstream() = default;

  virtual bool is_local() const = 0;
  virtual ApiConnection& connection() = 0;
  virtual RestStore& store() = 0;
  // Unlike the store's, it gives local pods an interpreter.
  virtual Async<Object> Create(Kind kind, Json object) = 0;
  virtual Async<Head> FindHead(Object cluster) = 0;
  virtual Async<std::optional<Diagnosis>> Diagnose(Object cluster) = 0;
};

}  // namespace heliostat
